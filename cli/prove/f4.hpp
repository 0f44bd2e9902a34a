// `compare`, and the options that every command which proves functions equivalent takes.
#pragma once

#include <memory>

#include "cli/arguments.hpp"
#include "cli/report_output.hpp"
#include "prove/f4/prove.hpp"

namespace understudy {

class ProofFlags {
 public:
  std::vector<Option> options();
  // Throws an Error for a bad one.
  f4::Options read() const;

 private:
  f4::Options options_;
  std::string min_, max_, tags_, solver_;
  bool validates_ = true;
};

// What `compare` and `pr` are both given.
struct ProofCommand {
  void add_options_to(Subcommand& command);

  Project project;
  ReportOutput output;
  RunOptions run;
  ProofFlags flags;
};

Subcommand compare_command();

}  // namespace understudy
