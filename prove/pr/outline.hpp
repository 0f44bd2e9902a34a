// A source file cut into parts, each with the names that it gives a meaning to and those that it uses. It goes by names
// alone, in every language, so it may see a dependency where there is none.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sources/ir/front_end.hpp"

namespace understudy::pr {

using Names = std::set<std::string, std::less<>>;

struct Part {
  // Its tokens and their nesting: the same for code that differs only in layout and comments.
  std::string shape;
  Names declares, mentions;
  // A function's or method's name; empty for anything else.
  std::string function;
  // Nothing for a method that cannot be proved, such as a constructor.
  std::optional<ir::Definition> definition;
  bool needs_object = false;
  int line = 0;
};

struct Outline {
  std::vector<Part> parts;
  Names mentions;  // those of all its parts
};

Outline outline_of(Node root, const ir::FrontEnd& language);
// The word by which other files import this one: "tax" for lib/tax.py and for tax/index.js.
std::string import_word(const fs::path& file);

}  // namespace understudy::pr
