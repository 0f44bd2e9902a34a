#include "synthesize/static/lcov.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy::statics {
namespace {

struct Reached {
  std::map<int, bool> lines;
  std::map<int, std::map<std::string, bool>> branches;  // by line and name
};

// A tracefile may come from another machine or another folder, so the file's path within the project is enough.
const fs::path* file_named(const fs::path& name, const std::vector<fs::path>& legacy, const fs::path& root) {
  const fs::path whole = (root / name).lexically_normal();
  if (const auto same = std::ranges::find(legacy, whole); same != legacy.end()) return &*same;
  if (fs::exists(whole)) return nullptr;
  const fs::path* longest = nullptr;
  for (const fs::path& file : legacy) {
    const bool fits = whole.string().ends_with("/" + file.lexically_relative(root).string()) ||
                      file.string().ends_with("/" + name.lexically_normal().string());
    if (fits && (!longest || file.native().size() > longest->native().size())) longest = &file;
  }
  return longest;
}

template <typename Number>
Number number_in(std::string_view field) {
  Number number = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  if (error != std::errc() || end != field.data() + field.size()) fail("\"{}\" is no number", abridged(field, 40));
  return number;
}

// DA:LINE,COUNT[,CHECKSUM] or BRDA:LINE,BLOCK,BRANCH,COUNT, where the branch may hold commas and the count be "-".
void read_count(std::string_view line, Reached& reached) {
  const bool branch = line.starts_with("BRDA:");
  const std::vector<std::string> fields = split(line.substr(line.find(':') + 1), ',');
  if (fields.size() < (branch ? 4U : 2U)) fail("this record has too few fields");
  const int number = number_in<int>(fields[0]);
  const std::string& count = branch ? fields.back() : fields[1];
  bool& ran = branch ? reached.branches[number][std::string(line.substr(0, line.rfind(',')))] : reached.lines[number];
  ran = (count != "-" && number_in<double>(count) > 0) || ran;
}

void add_gaps(std::vector<Gap>& gaps, const std::string& file, const Reached& reached) {
  const auto add = [&](int line, const std::string& what) {
    const std::string at = fmt::format("{}:{}", file, line);
    if (std::ranges::any_of(gaps, [&](const Gap& gap) { return gap.kind == "unreached" && gap.at == at; })) return;
    gaps.push_back({"unreached", "", at, "the run whose coverage was given did not reach " + what,
                    "add a test or an input that does"});
  };
  for (auto at = reached.lines.begin(); at != reached.lines.end();) {
    const auto end = std::find_if(at, reached.lines.end(), [&](const auto& next) { return next.second != at->second; });
    const int first = at->first, last = std::prev(end)->first;
    if (!at->second) add(first, first == last ? "this line" : fmt::format("lines {} to {}", first, last));
    at = end;
  }
  for (const auto& [line, branches] : reached.branches) {
    const auto missed = std::ranges::count_if(branches, [](const auto& branch) { return !branch.second; });
    const auto own = reached.lines.find(line);
    if (missed == 0 || (own != reached.lines.end() && !own->second)) continue;
    add(line,
        branches.size() == 1 ? "a branch here" : fmt::format("{} of the {} branches here", missed, branches.size()));
  }
}

}  // namespace

void add_unreached(std::vector<Gap>& gaps, const std::vector<std::string>& tracefiles,
                   const std::vector<fs::path>& legacy, const fs::path& root) {
  std::map<fs::path, Reached> files;
  for (const std::string& tracefile : tracefiles) {
    LineReader reader(tracefile);
    const fs::path* current = nullptr;
    bool open = false, any = false;
    for (std::string block; reader.next_block(block);) {
      uint64_t number = reader.first_line();
      for (std::string_view rest = block; !rest.empty(); ++number) try {
          const std::string_view line = trimmed(take_line(rest));
          if (line.starts_with("SF:")) current = file_named(line.substr(3), legacy, root);
          open = line.starts_with("SF:") || (open && line != "end_of_record");
          any = any || open;
          if (current && open && (line.starts_with("DA:") || line.starts_with("BRDA:")))
            read_count(line, files[*current]);
        } catch (const Error& error) {
          fail("{}:{}: {}", shown(tracefile), number, error.what());
        }
    }
    if (!any) fail("{}: this is no LCOV tracefile, as it has no SF: line", shown(tracefile));
    if (open) fail("{}: the last record has no end_of_record, so the file was cut short", shown(tracefile));
  }
  if (files.empty()) fail("{}: none of the legacy's files is covered; name them with --source", shown(tracefiles[0]));
  for (const auto& [file, reached] : files) add_gaps(gaps, file.lexically_relative(root), reached);
  for (const fs::path& file : std::set(legacy.begin(), legacy.end())) {
    if (files.contains(file) || !fs::is_regular_file(file)) continue;
    gaps.push_back(
        {"unreached", "", file.lexically_relative(root), "the coverage that was given leaves out this file"});
  }
}

}  // namespace understudy::statics
