#include "prove/pr/program.hpp"

#include <algorithm>

#include "bundles/error.hpp"

namespace understudy::pr {
namespace {

bool is_source(const fs::path& folder, const fs::path& file) {
  return ir::front_end_of(file) && !is_test(file) && !std::ranges::count(file, "node_modules") &&
         fs::is_regular_file(folder / file);
}

std::vector<std::string_view> shapes_of(const Parts& parts) {
  std::vector<const Part*> sorted(parts.begin(), parts.end());
  std::ranges::sort(sorted, {}, [](const Part* part) { return std::tie(part->declares, part->line, part->shape); });
  std::vector<std::string_view> shapes;
  shapes.reserve(sorted.size());
  for (const Part* part : sorted) shapes.emplace_back(part->shape);
  return shapes;
}

}  // namespace

bool is_test(const fs::path& file) {
  const std::string stem = file.stem();
  return std::ranges::any_of(file.parent_path(),
                             [](const fs::path& folder) {
                               return is_among(folder.native(), {"test", "tests", "spec", "__tests__"});
                             }) ||
         stem.starts_with("test_") || stem == "conftest" || stem.ends_with("_test") || stem.ends_with("_spec") ||
         stem.ends_with(".test") || stem.ends_with(".spec") || stem.ends_with("Test");
}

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

Program::Program(const Tree& tree, const Paths& files) {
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

const std::vector<Part>& Program::parts(const fs::path& file) const {
  static const std::vector<Part> none;
  return outlines_.contains(file) ? outlines_.at(file).parts : none;
}

const std::vector<fs::path>& Program::related(const fs::path& file) {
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

Parts Program::reached(const fs::path& file, const Part& start, bool through_functions) {
  std::multimap<std::string_view, const Part*>& declarers = declarers_[file];
  for (const fs::path& each : declarers.empty() ? related(file) : std::vector<fs::path>()) {
    for (const Part& part : outlines_[each].parts) {
      for (const std::string& name : part.declares) declarers.emplace(name, &part);
    }
  }
  Parts found = {&start};
  for (std::vector<const Part*> waiting = {&start}; !waiting.empty();) {
    const Part* part = waiting.back();
    waiting.pop_back();
    for (const std::string& name : part->mentions) {
      for (auto [at, end] = declarers.equal_range(name); at != end; ++at) {
        const bool wanted = through_functions || (at->second->function.empty() && !at->second->is_statement);
        if (wanted && found.insert(at->second).second) waiting.push_back(at->second);
      }
    }
  }
  return found;
}

const Part* Program::function(const fs::path& file, const std::string& name) const {
  const std::vector<Part>& all = parts(file);
  const auto found = std::find_if(all.rbegin(), all.rend(), [&](const Part& each) { return each.function == name; });
  return found == all.rend() ? nullptr : &*found;
}

fs::path Program::home_of(const fs::path& file, const std::string& name) {
  if (function(file, name) || !outlines_.contains(file)) return file;
  const Outline& outline = outlines_.at(file);
  Names sources;  // as the imports of that name mention them
  for (const Part& part : outline.parts) {
    const bool takes_all =
        (part.does == Part::Does::Forward && part.exported_as.empty()) || part.mentions.contains("require_relative");
    if (part.function.empty() && (takes_all || part.declares.contains(name)))
      sources.insert(part.mentions.begin(), part.mentions.end());
  }
  if (sources.empty()) return file;
  std::vector<fs::path> others = related(file);
  std::ranges::stable_partition(others, [&](const fs::path& other) { return sources.contains(import_word(other)); });
  const auto found = std::ranges::find_if(others, [&](const fs::path& other) { return function(other, name); });
  return found == others.end() ? file : *found;
}

void Program::read(const Tree& tree, const fs::path& file) try {
  outlines_[file] = outline_of(file, sources_.root_of(tree.folder / file));
} catch (const Error& error) {
  unreadable_[file] = error.what();
}

bool is_same(const Parts& a, const Parts& b) { return shapes_of(a) == shapes_of(b); }

}  // namespace understudy::pr
