// `pr`: proves each function that a range of commits can affect. docs/pull-requests.md says which those are.
#pragma once

#include "prove/f4/prove.hpp"
#include "prove/pr/affected.hpp"

namespace understudy::pr {

struct Request {
  std::string base = "HEAD~1", head = "HEAD", mode = "refactor";
  fs::path artifacts;  // may be empty
};

struct Outcome {
  Affected function;
  f4::Proof proof;  // its check is skipped or inconclusive, with the reason, if nothing was analysed
  bool analysed = false;
};

struct Review {
  std::string base, head, mode;  // the first two are commits
  std::vector<Outcome> outcomes;
  Report report;

  int exit_status() const;
};

// Throws an Error outside a git work tree, or for a name that is no commit.
Review review(const Project& project, const RunOptions& run, f4::Options options, const Request& request);
// artifacts.cpp: pr-summary.json, and a folder for each function that was analysed.
void write_artifacts(const Review& review, const fs::path& folder);

}  // namespace understudy::pr
