// Where a checking command's report goes, and in which formats.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bundles/project.hpp"
#include "cli/arguments.hpp"
#include "reports/report.hpp"

namespace understudy {

class ReportOutput {
 public:
  // The first is the default.
  explicit ReportOutput(std::vector<std::string> formats = {"text", "markdown", "json", "junit", "html"})
      : formats_(std::move(formats)) {}

  std::vector<Option> options();
  // Checks the options, runs `check`, writes its report everywhere, and returns the exit status.
  int deliver(const Project& project, const std::function<Report()>& check) const;
  // The same for a report that `approve` must not find. It may overwrite none of `inputs`.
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
  std::vector<std::string> formats_;
  std::string format_;
  fs::path out_;
  std::vector<std::string> reports_;
};

}  // namespace understudy
