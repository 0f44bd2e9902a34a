// What can be learned from a program's files: its constants, and which of its errors it raises on purpose.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "adapters/host.hpp"
#include "adapters/translator.hpp"
#include "search/invent/dictionary.hpp"

namespace understudy {

// The files that it loaded; or for a command, those that its words name.
std::vector<fs::path> files_of(const Host& host, Session& session);

// Of those that are source code. Executables are left out, since two builds of one source may differ.
std::string source_hash(const Host& host);

// A file outside `root` goes by its name alone, so that a bundle holds no path of one machine.
std::string stored_name(const fs::path& file, const fs::path& root);

// Tells a legacy's accidents from its behaviour. An error is an accident if its source does not raise it and the tests
// never saw it; a correct replacement need not share it.
class Accidents {
 public:
  Accidents(const std::vector<fs::path>& files, const Program& program);

  // Notes what the tests saw. `extras` are the other members of the reply.
  void expect(const Step& step, const Record& extras);
  // What went wrong, as in "raised IndexError at lib.py:12"; nothing if this is behaviour.
  std::optional<std::string> in(const Step& step, const Record& extras);

  // Whether it gave an integer that no double holds, when the tests never saw one. A replacement in a language without
  // such integers is not wrong for missing a size that no real input leads to.
  bool is_beyond_doubles(const Step& step) const;

 private:
  struct Failure {
    std::string type, message, place;  // the place is empty if unknown
    fs::path file;
    int64_t line = 0;
  };

  std::optional<Failure> failure_of(const Step& step, const Record& extras) const;
  bool is_raised_there(const Failure& failure);
  bool mentions(const std::string& text);

  std::vector<fs::path> files_;
  fs::path root_;
  bool command_line_, saw_large_integer_ = false;
  std::set<std::string> expected_;
  std::map<std::string, bool> raised_, mentioned_;
  std::optional<std::string> text_;  // of all the files
};

}  // namespace understudy
