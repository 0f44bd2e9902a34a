#include "sources/ir/front_end.hpp"

#include "bundles/error.hpp"
#include "sources/c/front_end.hpp"
#include "sources/grammar.hpp"
#include "sources/java/front_end.hpp"
#include "sources/javascript/reader.hpp"
#include "sources/python/reader.hpp"
#include "sources/ruby/reader.hpp"

namespace understudy::ir {

const FrontEnd* front_end_of(const fs::path& file, std::string_view language) {
  static const std::map<std::string_view, const FrontEnd& (*)()> by_grammar = {
      {"c", c_source::front_end},
      {"java", java::front_end},
      {"javascript", javascript::front_end},
      {"typescript", javascript::front_end},
      {"python2", python::front_end2},
      {"python3", python::front_end3},
      {"ruby", ruby::front_end},
  };
  const Grammar* grammar = grammar_of(file, language);
  const auto found = by_grammar.find(grammar ? grammar->name : "");
  return found == by_grammar.end() ? nullptr : &found->second();
}

Node Sources::root_of(const fs::path& file) {
  const fs::path path = fs::absolute(file).lexically_normal();
  auto found = files_.find(path);
  if (const FrontEnd* language = front_end_of(path); found == files_.end() && language && language->expand) {
    Expanded expanded = language->expand(path);
    included_.insert(included_.end(), expanded.included.begin(), expanded.included.end());
    found = files_.emplace(path, SourceFile(*grammar_of(path), std::move(expanded.text))).first;
  }
  if (found == files_.end()) {
    std::optional<SourceFile> source = SourceFile::read(path, language_);
    if (!source) fail("{}: the extension names no language whose source can be read", shown(path));
    found = files_.emplace(path, std::move(*source)).first;
  }
  return found->second.root();
}

const fs::path& Sources::file_of(Node node) const {
  for (const auto& [path, source] : files_) {
    if (source.root().contains(node)) return path;
  }
  throw std::logic_error("a node of no source file");
}

Place Sources::place_of(Node node) const { return {file_of(node), node.line(), node.column()}; }

std::vector<fs::path> Sources::files() const {
  std::vector<fs::path> paths = included_;
  for (const auto& entry : files_) paths.push_back(entry.first);
  return paths;
}

}  // namespace understudy::ir
