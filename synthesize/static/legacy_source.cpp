#include "synthesize/static/legacy_source.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/example.hpp"
#include "bundles/text.hpp"
#include "sources/grammar.hpp"

namespace understudy::statics {
namespace {

const Dialect& dialect_of(const Program& legacy, std::string language) {
  if (language.empty()) language = legacy.language;
  for (size_t i = 0; language.empty() && i < legacy.words.size(); ++i) {
    if (const Grammar* grammar = grammar_of(legacy.words[i])) language = grammar->name;
  }
  const Dialect* dialect =
      legacy.form == Program::Form::Require && !legacy.words.empty() ? dialect_named(language) : nullptr;
  if (!dialect) {
    fail("{}: --tests and --source need a `legacy:` that requires Python, Ruby, JavaScript or TypeScript",
         legacy.place.empty() ? "boundary.yml" : legacy.place);
  }
  return *dialect;
}

// What an import calls it: without its extension, and by its folder if it is that folder's module.
fs::path module_path(fs::path file) {
  if (grammar_of(file)) file.replace_extension();
  return is_among(file.filename().string(), {"__init__", "index", ""}) ? file.parent_path() : file;
}

}  // namespace

LegacySource::LegacySource(const Program& legacy, const std::string& language, const std::vector<fs::path>& more)
    : definitions_(dialect_of(legacy, language)) {
  std::set<fs::path> files(more.begin(), more.end());
  for (const std::string& word : legacy.words) {
    const bool dotted_module = !grammar_of(word) && !dialect().exports;
    const fs::path& file = required_.emplace_back(
        (legacy.root / (dotted_module ? joined(split(word, '.'), "/") : word)).lexically_normal());
    if (!fs::is_regular_file(file)) continue;
    readable_ = true;
    for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path())) {
      const fs::path& beside = entry.path();
      if (beside.extension() == file.extension() && fs::is_regular_file(beside)) files.insert(beside);
    }
  }
  named_ = required_;
  named_.insert(named_.end(), more.begin(), more.end());
  for (const fs::path& file : files) {
    const Grammar* grammar = grammar_of(file, dialect().language);
    if (grammar && dialect_named(grammar->name) == &dialect()) definitions_.read(file);
  }
}

// A target that names a required module stands for its top level.
std::string LegacySource::owner_of(const Subject& subject) const {
  std::string target = with_dots(subject.target);
  for (const fs::path& file : required_) {
    const std::string module = module_path(file).filename();
    const auto defined = [&](const FunctionDefinition& one) { return one.owner == target; };
    if (!dialect().imports || std::ranges::any_of(definitions_.functions(), defined)) break;
    if (target == module || target == "default") return "";
    if (target.starts_with(module + ".")) return target.substr(module.size() + 1);
  }
  return target;
}

std::vector<const FunctionDefinition*> LegacySource::functions_of(const Subject& subject) const {
  const std::string owner = owner_of(subject);
  std::vector<const FunctionDefinition*> found;
  for (const auto* files : {&required_, &named_}) {
    for (const FunctionDefinition& one : definitions_.functions()) {
      if (one.owner == owner && std::ranges::count(*files, one.file)) found.push_back(&one);
    }
    if (!found.empty() || owner.empty()) break;
  }
  return found;
}

std::vector<std::string> LegacySource::readings(const Reference& reference, const fs::path& test) const {
  if (!dialect().imports) return {joined(reference.members, ".")};
  if (!reference.module) return {};
  std::vector<std::string> found;
  for (const fs::path& file : required_) {
    const std::string own = module_path(file);
    if (dialect().exports) {
      const fs::path wanted = module_path((test.parent_path() / *reference.module).lexically_normal());
      if (reference.module->starts_with('.') ? wanted != own : !own.ends_with("/" + *reference.module)) continue;
      // A module may itself be a function or a class, which tests tend to call by its own name.
      const std::string rest = joined(reference.members, ".");
      for (const std::string& name : {std::string(), reference.alias, std::string("default")}) {
        found.push_back(name.empty() || rest.empty() ? name + rest : fmt::format("{}.{}", name, rest));
      }
      continue;
    }
    std::vector<std::string> names = split(*reference.module, '.');
    std::erase(names, "");
    names.insert(names.end(), reference.members.begin(), reference.members.end());
    std::string path;
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (own.ends_with(path += "/" + *name)) found.push_back(joined({name + 1, names.end()}, "."));
    }
  }
  return found;
}

bool LegacySource::owns(const Reference& reference, const fs::path& test, const std::vector<Subject>& subjects) const {
  if (dialect().imports) return !readings(reference, test).empty();
  const auto names_it = [&](const Subject& subject) {
    return !reference.members.empty() && owner_of(subject).starts_with(reference.members[0]);
  };
  return std::ranges::any_of(subjects, names_it) || operation(reference, test, subjects);
}

std::optional<std::pair<const Subject*, std::string>> LegacySource::operation(
    const Reference& reference, const fs::path& test, const std::vector<Subject>& subjects) const {
  for (const std::string& name : readings(reference, test)) {
    for (const Subject& subject : subjects) {
      const std::string owner = owner_of(subject);
      if (name != owner && !owner.empty() && !name.starts_with(owner + ".")) continue;
      std::string op = name.substr(std::min(name.size(), owner.size() + !owner.empty()));
      if (!owner.empty() && op == (dialect().explicit_self ? "" : "new")) op = kNew;
      if (op.empty() || op.find('.') != std::string::npos) continue;
      if (op == kNew || subject.find(op)) return std::pair{&subject, op};
    }
  }
  return std::nullopt;
}

}  // namespace understudy::statics
