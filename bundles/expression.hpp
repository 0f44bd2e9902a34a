// The one side-effect-free expression language, for contracts, adapter mappings, state projections and waivers.
// docs/expressions.md defines it.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

struct Syntax;

struct Binding {
  std::string_view name;
  const Value* value;
};

// Immutable, cheap to copy, and safe to evaluate from several threads.
class Expression {
 public:
  // Throws an Error with the cause and the column; also for a free name that is neither built in nor among `names`.
  Expression(std::string_view text, const std::vector<std::string>& names);

  const std::string& text() const { return text_; }
  const Syntax& syntax() const { return *syntax_; }

  // Both throw an Error where JavaScript would throw, or would have to coerce in a way that hides a mistake.
  Value evaluate(const std::vector<Binding>& bindings) const;
  bool holds(const std::vector<Binding>& bindings) const;

  bool uses(std::string_view name) const;
  // The members that it reads directly from `name`: "size" and "items" in `self.size() + self.items.length`.
  std::vector<std::string> members_read(std::string_view name) const;

 private:
  std::string text_;
  std::shared_ptr<const Syntax> syntax_;
};

}  // namespace understudy
