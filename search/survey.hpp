// Which of a program's lines and branches some examples reach, by its runtime's own measure.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "adapters/translator.hpp"

namespace understudy {

struct CoveredFile {
  fs::path path;
  uint64_t lines = 0;
  std::vector<int64_t> missed_lines, missed_branches;  // a branch is given by the line of its condition
};

// The files that a session which measures coverage has loaded, by its reply to `$coverage`.
std::vector<std::string> files_loaded_by(Session& session);

class Survey {
 public:
  // Both must outlive it, and the program must measure coverage. `invented` says whether any example will be.
  Survey(const Host& host, const Translator& translator, bool invented);

  void add(std::vector<Example> examples);
  std::vector<CoveredFile> files() const;

 private:
  struct Missed {
    uint64_t of;
    std::set<int64_t> lines, lines_or_branches;
  };

  std::unique_ptr<Session> open(Inputs inputs) const;
  std::vector<Example> run(Session& session, std::vector<Example> examples);
  void enter(const Value& report);

  const Host& host_;
  const Translator& translator_;
  std::unique_ptr<Session> confined_, free_;
  std::map<std::string, Missed> files_;
};

}  // namespace understudy
