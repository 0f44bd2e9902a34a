// One commit's files, as far as a change can reach, and what each part of them depends on.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "prove/pr/affected.hpp"
#include "prove/pr/outline.hpp"

namespace understudy::pr {

using Paths = std::set<fs::path>;
using Parts = std::set<const Part*>;

bool is_test(const fs::path& file);
// The changed files, and those whose text names one of them, however indirectly.
Paths within_reach(const Tree& tree, const Paths& changed);

class Program {
 public:
  Program(const Tree& tree, const Paths& files);

  const std::map<fs::path, Outline>& outlines() const { return outlines_; }
  const std::map<fs::path, std::string>& unreadable() const { return unreadable_; }
  // None if the file is not there.
  const std::vector<Part>& parts(const fs::path& file) const;

  // The part, and all that it depends on.
  Parts closure(const fs::path& file, const Part& start) { return reached(file, start, true); }
  // The same, less the functions and what only they depend on.
  Parts closure_of_data(const fs::path& file, const Part& start) { return reached(file, start, false); }

  const Part* function(const fs::path& file, const std::string& name) const;
  // Where a function is, which `file` may have handed over to a file that it imports it from.
  fs::path home_of(const fs::path& file, const std::string& name);

 private:
  void read(const Tree& tree, const fs::path& file);
  // The file, and those that it names, however indirectly.
  const std::vector<fs::path>& related(const fs::path& file);
  Parts reached(const fs::path& file, const Part& start, bool through_functions);

  std::map<fs::path, std::string> unreadable_;
  ir::Sources sources_;
  std::map<fs::path, Outline> outlines_;
  std::map<fs::path, std::vector<fs::path>> related_;
  std::map<fs::path, std::multimap<std::string_view, const Part*>> declarers_;
};

// Whether they are the same code. The order of functions does not count, but that of statements does.
bool is_same(const Parts& a, const Parts& b);

}  // namespace understudy::pr
