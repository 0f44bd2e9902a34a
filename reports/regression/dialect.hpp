// How one language spells a regression test. Every test is made of calls to the few functions in `support`, which have
// the same names in each language, and all that came from a user or a program is written as a literal.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/expression.hpp"
#include "bundles/value.hpp"

namespace understudy {

struct Dialect {
  std::vector<std::string_view> extensions;  // of the files that it can load
  std::string_view comment, indent;
  std::string_view support;
  // Format strings, by name: of statements, of values by their kinds and tags, and of an expression's operators and
  // methods.
  std::map<std::string_view, std::string_view> forms;

  // Throws an Error if it has no such form.
  std::string spell(std::string_view form, const std::vector<std::string>& parts = {}) const;
  // These throw an Error for what the language cannot write.
  std::string literal(const Value& value) const;
  std::string expression(const Expression& expression) const;
};

Dialect python_dialect();
Dialect ruby_dialect();
Dialect javascript_dialect(bool is_module);

}  // namespace understudy
