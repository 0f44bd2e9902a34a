#include "prove/pr/affected.hpp"

#include <algorithm>
#include <map>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "prove/pr/outline.hpp"

namespace understudy::pr {
namespace {

using Is = Affected::Is;
using Paths = std::set<fs::path>;

bool is_test(const fs::path& file) {
  const std::string stem = file.stem();
  return std::ranges::any_of(file.parent_path(),
                             [](const fs::path& folder) {
                               return is_among(folder.native(), {"test", "tests", "spec", "__tests__"});
                             }) ||
         stem.starts_with("test_") || stem == "conftest" || stem.ends_with("_test") || stem.ends_with("_spec") ||
         stem.ends_with(".test") || stem.ends_with(".spec") || stem.ends_with("Test");
}

bool is_source(const fs::path& folder, const fs::path& file) {
  return ir::front_end_of(file) && !is_test(file) && !std::ranges::count(file, "node_modules") &&
         fs::is_regular_file(folder / file);
}

// The changed files, and those whose text names one of them, however indirectly.
Paths within_reach(const Tree& tree, const Paths& changed) {
  std::map<fs::path, std::string> others;
  for (const fs::path& file : tree.files) {
    if (!changed.contains(file) && is_source(tree.folder, file)) others[file] = read_file(tree.folder / file);
  }
  std::vector<fs::path> reached(changed.begin(), changed.end());
  for (size_t at = 0; at < reached.size(); ++at) {
    const std::string word = import_word(reached[at]);
    const bool is_package = reached[at].filename() == "__init__.py";
    const fs::path folder = reached[at].parent_path();
    std::erase_if(others, [&](const auto& other) {
      const bool names_it =
          other.second.find(word) != std::string::npos || (is_package && other.first.parent_path() == folder);
      if (names_it) reached.push_back(other.first);
      return names_it;
    });
  }
  return {reached.begin(), reached.end()};
}

// One side's files that a change can reach.
class Program {
 public:
  Program(const Tree& tree, const Paths& files) {
    for (const fs::path& file : files) {
      if (!fs::is_regular_file(tree.folder / file) || is_test(file)) continue;
      if (is_source(tree.folder, file)) {
        read(tree, file);
      } else {
        // Data, which bears on what names its file.
        const std::string hash = std::to_string(std::hash<std::string>()(read_file(tree.folder / file)));
        outlines_[file].parts = {{.shape = hash, .declares = {import_word(file)}}};
      }
    }
  }

  const std::map<fs::path, Outline>& outlines() const { return outlines_; }

  const std::map<fs::path, std::string>& unreadable() const { return unreadable_; }

  // The file, and those that it names, however indirectly.
  const std::vector<fs::path>& related(const fs::path& file) {
    std::vector<fs::path>& found = related_[file];
    if (!found.empty() || !outlines_.contains(file)) return found;
    found = {file};
    for (size_t at = 0; at < found.size(); ++at) {
      for (const auto& [other, outline] : outlines_) {
        const bool is_own_package = other == found[at].parent_path() / "__init__.py";
        const bool is_alike = ir::front_end_of(other) == ir::front_end_of(file) || !ir::front_end_of(other);
        if (is_alike && (is_own_package || outlines_[found[at]].mentions.contains(import_word(other))) &&
            !std::ranges::count(found, other))
          found.push_back(other);
      }
    }
    return found;
  }

  // The part, and all that it depends on.
  std::set<const Part*> closure(const fs::path& file, const Part& start) {
    std::multimap<std::string_view, const Part*>& declarers = declarers_[file];
    for (const fs::path& each : declarers.empty() ? related(file) : std::vector<fs::path>()) {
      for (const Part& part : outlines_[each].parts) {
        for (const std::string& name : part.declares) declarers.emplace(name, &part);
      }
    }
    std::set<const Part*> found = {&start};
    for (std::vector<const Part*> waiting = {&start}; !waiting.empty();) {
      const Part* part = waiting.back();
      waiting.pop_back();
      for (const std::string& name : part->mentions) {
        for (auto [at, end] = declarers.equal_range(name); at != end; ++at) {
          if (found.insert(at->second).second) waiting.push_back(at->second);
        }
      }
    }
    return found;
  }

  const Part* function(const fs::path& file, const std::string& name) const {
    if (!outlines_.contains(file)) return nullptr;
    const std::vector<Part>& parts = outlines_.at(file).parts;
    const auto found =
        std::find_if(parts.rbegin(), parts.rend(), [&](const Part& each) { return each.function == name; });
    return found == parts.rend() ? nullptr : &*found;
  }

  // Where a function is, which `file` may have handed over to a file that it imports it from.
  fs::path home_of(const fs::path& file, const std::string& name) {
    if (function(file, name) || !outlines_.contains(file)) return file;
    const auto imports_it = [&](const Part& part) { return part.declares.contains(name) && part.function.empty(); };
    const Outline& outline = outlines_.at(file);
    if (!std::ranges::any_of(outline.parts, imports_it) && !outline.mentions.contains("require_relative")) return file;
    const auto found =
        std::ranges::find_if(related(file), [&](const fs::path& other) { return function(other, name); });
    return found == related(file).end() ? file : *found;
  }

 private:
  void read(const Tree& tree, const fs::path& file) try {
    const Node root = sources_.root_of(tree.folder / file);
    outlines_[file] = outline_of(root, *ir::front_end_of(file));
  } catch (const Error& error) {
    unreadable_[file] = error.what();
  }

  std::map<fs::path, std::string> unreadable_;
  ir::Sources sources_;
  std::map<fs::path, Outline> outlines_;
  std::map<fs::path, std::vector<fs::path>> related_;
  std::map<fs::path, std::multimap<std::string_view, const Part*>> declarers_;
};

// The order of functions does not count, but that of statements does.
std::vector<std::string_view> shapes_of(const std::set<const Part*>& parts) {
  std::vector<const Part*> sorted(parts.begin(), parts.end());
  std::ranges::sort(sorted, {}, [](const Part* part) { return std::tie(part->declares, part->line, part->shape); });
  std::vector<std::string_view> shapes;
  shapes.reserve(sorted.size());
  for (const Part* part : sorted) shapes.emplace_back(part->shape);
  return shapes;
}

class Comparison {
 public:
  Comparison(Program& base, Program& head) : base_(base), head_(head) {}

  void compare(const ChangedFile& file) {
    for (const Part& old : base_.outlines().at(file.before).parts) {
      if (old.function.empty() || base_.function(file.before, old.function) != &old) continue;
      const ChangedFile moved{file.before, head_.home_of(file.after, old.function)};
      const Part* now = head_.function(moved.after, old.function);
      const bool exported = old.definition && old.definition->exported;
      if (!now || (exported && !(now->definition && now->definition->exported))) {
        // A method may now be inherited.
        const bool is_unsure = !old.definition || (exported && old.needs_object);
        found_.push_back({is_unsure  ? Is::Method
                          : exported ? Is::Removed
                                     : Is::Skipped,
                          old.function, file, "it is private, and was removed"});
        continue;
      }
      matched_.insert(now);
      const std::set<const Part*> before = base_.closure(file.before, old), after = head_.closure(moved.after, *now);
      if (shapes_of(before) == shapes_of(after)) continue;
      found_.push_back({old.definition && now->definition ? Is::Changed : Is::Method, old.function, moved});
      if (old.definition && !exported) private_.emplace_back(found_.size() - 1, &old);
      if (old.needs_object) compare_objects(old.function.substr(0, old.function.rfind('.')), moved);
      if (exported) used_.insert(before.begin(), before.end());
    }
  }

  std::vector<Affected> finished(const Paths& changed) {
    for (const auto& [at, part] : private_) {
      if (used_.contains(part))
        found_[at] = {Is::Skipped, part->function, found_[at].file,
                      "it is private, and is checked through its callers"};
    }
    for (const fs::path& file : changed) {
      if (!head_.outlines().contains(file)) continue;
      for (const Part& part : head_.outlines().at(file).parts) {
        if (!part.function.empty() && !matched_.contains(&part) && head_.function(file, part.function) == &part)
          found_.push_back({Is::Skipped, part.function, {"", file}, "it is new"});
      }
    }
    return std::move(found_);
  }

 private:
  // A method is proved for any object, which says nothing of a change to how one is made.
  void compare_objects(const std::string& owner, const ChangedFile& file) {
    const Part use{.mentions = {owner.substr(owner.rfind(':') + 1)}};
    const bool is_same = shapes_of(base_.closure(file.before, use)) == shapes_of(head_.closure(file.after, use));
    const auto is_it = [&](const Affected& each) { return each.name == owner && each.file.before == file.before; };
    if (!is_same && std::ranges::none_of(found_, is_it)) found_.push_back({Is::Method, owner, file});
  }

  Program &base_, &head_;
  std::vector<Affected> found_;
  std::set<const Part*> matched_, used_;
  std::vector<std::pair<size_t, const Part*>> private_;
};

}  // namespace

std::vector<Affected> affected_functions(const Tree& base, const Tree& head, const std::vector<ChangedFile>& changes) {
  Paths changed;
  std::map<fs::path, fs::path> renamed;
  for (const ChangedFile& change : changes) {
    changed.insert({change.before, change.after});
    renamed[change.before] = change.after;
  }
  changed.erase(fs::path());
  Paths reach = within_reach(base, changed);
  reach.merge(within_reach(head, changed));
  Program before(base, reach), after(head, reach);
  Comparison comparison(before, after);
  std::map<fs::path, std::string> unreadable = after.unreadable();
  unreadable.insert(before.unreadable().begin(), before.unreadable().end());
  for (const auto& [file, outline] : before.outlines()) {
    const fs::path now = renamed.contains(file) ? renamed[file] : file;
    if (!unreadable.contains(now)) comparison.compare({file, now});
  }
  std::vector<Affected> found = comparison.finished(changed);
  for (const auto& [file, problem] : unreadable) found.push_back({Is::Unreadable, "", {file, file}, problem});
  for (const ChangedFile& change : changes) {
    const fs::path& file = change.after.empty() ? change.before : change.after;
    if (is_test(file)) found.push_back({Is::Skipped, "", change, "it is a test"});
    if (!is_test(file) && !ir::front_end_of(file))
      found.push_back({Is::Skipped, "", change, "it is in no language that can be proved"});
  }
  return found;
}

}  // namespace understudy::pr
