// What `check` asks of each kind of checker: jobs, which it runs on every core, and whose judgements make the report.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/report.hpp"
#include "sources/directives.hpp"

namespace understudy {

struct CheckOptions {
  std::vector<std::string> paths;  // files and folders
  fs::path tsconfig;
  bool infer = false;
  std::string assurance;  // "", "no-unknown", "declared" or "verified"
  fs::path baseline, new_baseline;
  fs::path effect_table;
  fs::path quint;  // where to write the temporal models
  std::optional<uint64_t> jobs;
  std::optional<double> budget;  // seconds for one proof
  double timeout = 10;           // seconds for one call
  uint64_t seed = 1;
  bool allow_side_effects = false;
  fs::path root;  // the project's
};

struct CheckedFile {
  fs::path path;  // absolute
  SourceFile source;
  std::vector<Directive> directives;
};

struct Remark {
  fs::path file;
  int line = 1, column = 1;
  std::string message;
};

struct Diagnostic {
  enum class Severity { Violated, Unproved, Warning, Note };

  Severity severity;
  std::string rule;  // "ensures", "undeclared-effect"
  Remark remark;
  std::vector<Remark> steps;  // what leads to it: a chain of calls, a trace
};

// A check with its diagnostics. If it has no differences, each Violated diagnostic becomes one; if it has no reason,
// the Unproved ones become that. It passes only with `cases` above 0, and not at all if it has no name.
struct Judgement {
  fs::path file;
  Check check;
  std::vector<Diagnostic> diagnostics;
};

// Jobs run at the same time. One throws an Error for a malformed annotation. The files and options outlive them.
using CheckJob = std::function<std::vector<Judgement>()>;
using Checker = std::vector<CheckJob> (*)(const std::vector<CheckedFile>& files, const CheckOptions& options);

}  // namespace understudy
