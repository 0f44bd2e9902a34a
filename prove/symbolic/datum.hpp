// A value of the intermediate form, as terms: one piece for each shape that it may have.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "prove/smt/evaluator.hpp"
#include "sources/ir/type.hpp"

namespace understudy::symbolic {

using smt::Term;
using smt::Terms;

// A type without its parts. That of an unset variable is Never.
using Shape = std::shared_ptr<const ir::Type>;

// How both sides of a proof stand for their values.
struct Conventions {
  bool fractions = false;    // floats are exact
  bool code_points = false;  // the two count different units, so every string holds code points

  Shape shape_of(ir::Type type) const;
  smt::Sort sort_of(const ir::Type& type) const;
};

struct Piece;

// Under the condition on which it is computed, just one of its pieces holds. It has none where that is never.
class Datum {
 public:
  Datum() = default;
  explicit Datum(std::vector<Piece> pieces);

  const std::vector<Piece>& pieces() const;
  bool operator==(const Datum&) const = default;

 private:
  std::shared_ptr<const std::vector<Piece>> pieces_;
};

using Items = std::function<Datum(Term position)>;

struct Piece {
  Term when;
  Shape shape;
  Term term;  // a scalar's value, or a list's length. An opaque value is an integer, which is truthy if positive
  std::vector<Datum> fields;
  Items items;

  bool is(ir::Sort sort) const { return shape->is(sort); }
  // Absent if the record lacks it.
  Datum field(std::string_view name) const;
};

Datum scalar(Shape shape, Term term = {});
Datum boolean(Term term);
Datum unset();
Datum record(Shape shape, std::vector<Datum> fields);
Datum list(Shape shape, Term length, Items items);
Datum list(Shape shape, const std::vector<Datum>& items);
// `value` is null or a scalar.
Datum literal(const Conventions& conventions, const ir::Type& type, const Value& value);

Datum choose(Term condition, const Datum& a, const Datum& b);
// When it has a piece that passes.
Term has(const Datum& datum, const std::function<bool(const ir::Type&)>& test);
// Only those pieces, for where one of them is known to hold.
Datum only(const Datum& datum, const std::function<bool(const ir::Type&)>& test);
// Whether `test` holds of the two pieces that hold.
Term of_pieces(const Datum& a, const Datum& b, const std::function<Term(const Piece&, const Piece&)>& test);
// A tuple as a list, and anything else as it is.
Piece as_list(const Piece& piece);

// As ir::Op::Equal. Throws TooLarge for two lists of unknown length.
Term equal(const Datum& a, const Datum& b);
// Implies that bundles/compare.hpp finds no difference, if it holds for every value of the inputs `any_position`.
Term alike(const Datum& a, const Datum& b, bool same_language, int depth = 0);
Term any_position(int depth);

// As a shim writes it. Throws TooLarge for what cannot be written.
Value concrete(const Datum& datum, smt::Evaluator& evaluate);

}  // namespace understudy::symbolic
