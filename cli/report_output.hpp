// Where a checking command's report goes, and in which formats.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bundles/project.hpp"
#include "cli/arguments.hpp"
#include "reports/report.hpp"

namespace understudy {

// In one of the formats that every checking command has.
std::string report_as(const std::string& format, const Report& report, bool colour);

class ReportOutput {
 public:
  ReportOutput() = default;
  // For a command whose result is more than a report. The first is the default.
  explicit ReportOutput(std::vector<std::string> formats) : formats_(std::move(formats)), has_counterexamples_(false) {}

  std::vector<Option> options();
  // Checks the options, runs `check`, writes its report everywhere, and returns the exit status. It may overwrite none
  // of `inputs`.
  int deliver(const Project& project, const std::function<Report()>& check, std::vector<fs::path> inputs = {}) const;
  // The same for a report that `approve` must not find.
  int deliver_aside(const Project& project, std::vector<fs::path> inputs, const std::function<Report()>& check) const;

  // The same for a command whose result is more than a report.
  struct Result {
    std::function<std::string(const std::string& format, bool colour)> written_as;
    Verdict verdict;
    int exit_status;
  };
  int deliver_result(const Project& project, std::vector<fs::path> inputs,
                     const std::function<Result()>& produce) const;

 private:
  void write_counterexamples(const Report& report) const;

  std::vector<std::string> formats_ = {"text", "markdown", "json", "junit", "html", "github"};
  bool has_counterexamples_ = true;
  std::string format_;
  fs::path out_, counterexamples_;
  std::vector<std::string> reports_;
};

}  // namespace understudy
