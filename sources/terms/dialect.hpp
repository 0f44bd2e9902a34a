// Where the languages that terms are read from differ in meaning.
#pragma once

#include <string_view>

namespace understudy::terms {

struct Dialect {
  std::string_view language;  // as a bundle names it
  // The built-in error classes, as "Base: Derived Derived; ...". Those that `root_errors` names catch nearly anything.
  std::string_view errors, root_errors;
  std::string_view text_error;   // what raising a string makes, if that is allowed
  std::string_view constructor;  // the method that `$new` runs
  std::string_view equality;     // what `==` claims, as bundles/asserted.hpp names it
  bool byte_strings = false;     // a plain string holds bytes
  bool has_undefined = false;    // and `==` coerces, `+` takes anything, and strings count UTF-16 units
  bool imports = false;          // a name reaches the legacy only through an import
  bool exports = false;          // a top-level name is private unless it is exported
  bool explicit_self = false;    // a method's first parameter is its object
  bool zero_is_false = false;    // and so is an empty string
  bool empty_is_false = false;   // an empty list
};

// For a grammar's or a bundle's name of a language; nullptr if terms cannot be read from it.
const Dialect* dialect_named(std::string_view language);

}  // namespace understudy::terms
