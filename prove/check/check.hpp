// `check`: holds source files to what their comments declare.
#pragma once

#include "prove/check/checker.hpp"

namespace understudy {

struct CheckResult {
  Report report;
  std::vector<Diagnostic> diagnostics;  // by file and place
  std::vector<Remark> malformed;        // the other files are still checked
};

// The files that the options name. Throws an Error if there is none, or one is in no language that can be read.
std::vector<fs::path> files_to_check(const CheckOptions& options);
CheckResult check_files(const std::vector<fs::path>& paths, const CheckOptions& options);

// As a compiler prints them, and then the assumptions and the verdict.
std::string diagnostics_text(const CheckResult& result, bool colour);
// SARIF 2.1.0.
std::string sarif_report(const CheckResult& result);
// "file:line:column: message".
std::string remark_text(const Remark& remark);

}  // namespace understudy
