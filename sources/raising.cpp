#include "sources/raising.hpp"

#include <set>

#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"

namespace understudy {

std::vector<int> raising_lines(const fs::path& file) {
  const std::optional<SourceFile> source = SourceFile::read(file);
  if (!source) return {};
  std::set<int> lines;
  for (const Node node : source->root().descendants()) {
    if (!node.grammar().lexicon->raises(node)) continue;
    for (int line = node.line(); line <= node.last_line(); ++line) lines.insert(line);
  }
  return {lines.begin(), lines.end()};
}

}  // namespace understudy
