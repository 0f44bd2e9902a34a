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
  // What anything but a function does.
  enum class Does : uint8_t {
    Nothing,  // it is data or a type
    Import,
    Forward,  // it exports what is defined elsewhere
    Compute,  // it declares something by a call
    Run,      // it is a statement with a call or a class's field, or holds a function that is no part
  };

  // Its tokens and their nesting: the same for code that differs only in layout and comments.
  std::string shape;
  Names declares, mentions;
  // A function's or method's name; empty for anything else.
  std::string function;
  // Nothing for a method that cannot be proved, such as a constructor.
  std::optional<ir::Definition> definition;
  bool needs_object = false;
  int line = 0;
  Does does = Does::Nothing;
  std::string exported_as;    // of a constant, or of one that forwards; empty for `*`
  bool is_statement = false;  // it is taken to declare what it mentions
};

struct Outline {
  std::vector<Part> parts;
  Names mentions;  // those of all its parts
};

Outline outline_of(const fs::path& file, Node root);
// The word by which other files import this one: "tax" for lib/tax.py and for tax/index.js.
std::string import_word(const fs::path& file);

}  // namespace understudy::pr
