#include "sources/grammar.hpp"

#include <algorithm>

#include "sources/lexicon.hpp"

extern "C" {
const TSLanguage* tree_sitter_c();
const TSLanguage* tree_sitter_java();
const TSLanguage* tree_sitter_javascript();
const TSLanguage* tree_sitter_python();
const TSLanguage* tree_sitter_ruby();
const TSLanguage* tree_sitter_tsx();
const TSLanguage* tree_sitter_typescript();
}

namespace understudy {

const Grammar* grammar_of(const std::filesystem::path& file, std::string_view language) {
  static const std::vector<Grammar> all = {
      {"python3", {".py"}, tree_sitter_python, &kPython3Lexicon, "_understudy"},
      {"python2", {".py"}, tree_sitter_python, &kPython2Lexicon},
      {"ruby", {".rb"}, tree_sitter_ruby, &kRubyLexicon, "Understudy::P"},
      {"javascript", {".js", ".cjs", ".mjs", ".jsx"}, tree_sitter_javascript, &kJavaScriptLexicon, "_understudy"},
      {"typescript", {".ts", ".cts", ".mts"}, tree_sitter_typescript, &kJavaScriptLexicon, "_understudy"},
      {"typescript", {".tsx"}, tree_sitter_tsx, &kJavaScriptLexicon},
      {"c", {".c", ".h"}, tree_sitter_c, &kCLexicon},
      {"java", {".java"}, tree_sitter_java, &kJavaLexicon},
  };
  const std::string extension = file.extension();
  const Grammar* found = nullptr;
  for (const Grammar& grammar : all) {
    if (std::ranges::count(grammar.extensions, extension) && (!found || grammar.name == language)) found = &grammar;
  }
  return found;
}

}  // namespace understudy
