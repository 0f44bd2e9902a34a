#include "prove/pr/affected.hpp"

#include <algorithm>
#include <map>

#include "prove/pr/program.hpp"

namespace understudy::pr {
namespace {

using Is = Affected::Is;
using Does = Part::Does;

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
      const Parts before = base_.closure(file.before, old), after = head_.closure(moved.after, *now);
      if (is_same(before, after)) continue;
      covered_.insert(before.begin(), before.end());
      found_.push_back({old.definition && now->definition ? Is::Changed : Is::Method, old.function, moved});
      if (old.definition && !exported) private_.emplace_back(found_.size() - 1, &old);
      if (old.needs_object) compare_objects(old.function.substr(0, old.function.rfind('.')), moved);
      if (exported) used_.insert(before.begin(), before.end());
    }
  }

  // After all the functions, the code outside them.
  void compare_rest(const ChangedFile& file) {
    std::multimap<std::string_view, const Part*> unmatched;  // by shape
    for (const Part& part : head_.parts(file.after)) unmatched.emplace(part.shape, &part);
    const auto is_kept = [&](const Part& old) {
      for (auto [at, end] = unmatched.equal_range(old.shape); at != end; ++at) {
        if (old.does != Does::Nothing &&
            !is_same(base_.closure_of_data(file.before, old), head_.closure_of_data(file.after, *at->second)))
          continue;
        unmatched.erase(at);
        return true;
      }
      return false;
    };
    for (const Part& old : base_.parts(file.before)) {
      if (!old.function.empty() || old.does == Does::Import || is_kept(old)) continue;
      if (!old.exported_as.empty() && base_.function(file.before, old.exported_as)) continue;
      if (!old.exported_as.empty() && !still_exports(file.after, old.exported_as)) {
        found_.push_back({Is::Removed, old.exported_as, file});
      } else if (old.does == Does::Forward) {
        compare_export(old, file);
      } else if (old.does == Does::Run || (old.does == Does::Compute && !covered_.contains(&old))) {
        add_code(old, file);
      } else if (!covered_.contains(&old) && !old.is_statement && ir::front_end_of(file.before)) {
        found_.push_back({Is::Skipped, *old.declares.begin(), file, "it is data or a type, and no function uses it"});
      }
    }
    // A new declaration harms nothing until it is used, but a new statement runs.
    for (const auto& [shape, part] : unmatched) {
      if (part->function.empty() && part->does == Does::Run && part->is_statement) add_code(*part, file);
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
  void add_code(const Part& part, const ChangedFile& file) {
    const std::string name = !part.exported_as.empty()                        ? part.exported_as
                             : part.is_statement || part.declares.size() != 1 ? "$load"
                                                                              : *part.declares.begin();
    const auto is_it = [&](const Affected& each) { return each.name == name && each.file.before == file.before; };
    if (std::ranges::none_of(found_, is_it)) found_.push_back({Is::Code, name, file, std::to_string(part.line)});
  }

  bool still_exports(const fs::path& file, const std::string& name) const {
    return std::ranges::any_of(head_.parts(file), [&](const Part& part) {
      const bool forwards_all = part.does == Does::Forward && part.exported_as.empty();
      const bool in_package = file.filename() == "__init__.py" && part.declares.contains(name);
      return part.exported_as == name || part.function == name || forwards_all || in_package;
    });
  }

  void compare_export(const Part& old, const ChangedFile& file) {
    const std::string& name = old.exported_as;
    const auto both_have = [&](const auto& such) {
      return std::ranges::any_of(base_.parts(file.before), such) && std::ranges::any_of(head_.parts(file.after), such);
    };
    const auto defines_it = [&](const Part& part) {
      return part.does != Does::Forward && part.does != Does::Import && !part.is_statement &&
             part.declares.contains(name);
    };
    // What the file itself defines is compared by itself.
    if (both_have(defines_it) && both_have([&](const Part& part) { return part.shape == old.shape; })) return;
    const ChangedFile homes{base_.home_of(file.before, name), head_.home_of(file.after, name)};
    const Part* before = base_.function(homes.before, name);
    const Part* now = head_.function(homes.after, name);
    if (name.empty() || !before || !now || !before->definition || !now->definition || old.declares.size() > 1) {
      add_code(old, file);
    } else if (homes.before != homes.after) {
      matched_.insert(now);
      found_.push_back({Is::Changed, name, homes});
    }
  }

  // A method is proved for any object, which says nothing of a change to how one is made.
  void compare_objects(const std::string& owner, const ChangedFile& file) {
    const Part use{.mentions = {owner.substr(owner.rfind(':') + 1)}};
    const bool same = is_same(base_.closure(file.before, use), head_.closure(file.after, use));
    const auto is_it = [&](const Affected& each) { return each.name == owner && each.file.before == file.before; };
    if (!same && std::ranges::none_of(found_, is_it)) found_.push_back({Is::Method, owner, file});
  }

  Program &base_, &head_;
  std::vector<Affected> found_;
  Parts matched_, used_, covered_;  // new functions; and old parts that an affected export, or any function, uses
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
  for (const auto step : {&Comparison::compare, &Comparison::compare_rest}) {
    for (const auto& [file, outline] : before.outlines()) {
      const fs::path now = renamed.contains(file) ? renamed[file] : file;
      if (!unreadable.contains(now)) (comparison.*step)({file, now});
    }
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
