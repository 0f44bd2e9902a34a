// How a datum is spread over scalar terms, its leaves. Parameters, the state of a loop and the result of a recursive
// call are all unknown leaves of some layout.
#pragma once

#include "prove/symbolic/datum.hpp"

namespace understudy::symbolic {

struct Variant {
  // A float may be known to be whole, so that its leaf is an integer.
  enum class Form : uint8_t { Whole, WholeOrMinusZero, Any };

  Shape shape;
  Form form = Form::Any;
  smt::Range range;  // of a number
  List among;        // if it has any, its leaf is a position in these
  std::vector<std::vector<Variant>> parts;
};

using Layout = std::vector<Variant>;

struct Leaf {
  Term term;
  std::function<std::vector<Leaf>(Term position)> items;  // if `term` is the length of a list
};

using Leaves = std::vector<Leaf>;

// Its floats are finite.
Layout layout_of(const Conventions& conventions, const ir::Type& type);
// Makes `layout` hold `datum`, which is of `type`, and all values like it. False if it already did.
bool widen(Layout& layout, const Datum& datum, const ir::Type& type);

// Unknown functions of `arguments`, whose names start with `name`.
Leaves unknown_leaves(const Conventions& conventions, const Layout& layout, const std::string& name,
                      const Terms& arguments = {});
Datum assemble(const Conventions& conventions, const Layout& layout, const Leaves& leaves);
// The reverse, for a layout without `among` that holds the datum.
Leaves flatten(const Conventions& conventions, const Layout& layout, const Datum& datum);

// Gives the unknown leaves `to` the values of `from`.
void store(const Leaves& from, const Leaves& to, smt::Evaluator& evaluate, smt::Assignment& values);
// Gives them the parts of a value as a shim writes it. False if the layout does not hold it.
bool store(const Value& value, const Layout& layout, const Leaves& to, smt::Assignment& values);

}  // namespace understudy::symbolic
