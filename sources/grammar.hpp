// The languages whose source can be read. A new one is a row in grammar.cpp, and the parts that the row names.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

struct TSLanguage;

namespace understudy {

struct Lexicon;

struct Grammar {
  std::string_view name;
  std::vector<std::string_view> extensions;
  const TSLanguage* (*parser)();
  const Lexicon* lexicon;
  std::string_view probe_receiver;  // what its shim counts probes in; empty if it does not
};

// By its extension; nullptr if none has it. Where two share one, `language` ("python2") chooses.
const Grammar* grammar_of(const std::filesystem::path& file, std::string_view language = "");

}  // namespace understudy
