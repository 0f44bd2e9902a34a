// When two data are equal to a program, and when they are alike to the comparison of observations.
#include "prove/smt/floats.hpp"
#include "prove/symbolic/datum.hpp"

namespace understudy::symbolic {
namespace {

using ir::Sort;
using ir::Wire;
using smt::truth;
using Relation = std::function<Term(const Datum&, const Datum&)>;

constexpr int kFewItems = 64;

Term of_fields(const Piece& a, const Piece& b, const Relation& related) {
  Terms all;
  for (const std::string& name : a.shape->fields) all.push_back(related(a.field(name), b.field(name)));
  for (const std::string& name : b.shape->fields) {
    if (!a.shape->field(name)) all.push_back(related(a.field(name), b.field(name)));
  }
  return all_of(all);
}

// At every position if there are few, else at `any`.
Term of_items(const Piece& a, const Piece& b, const Relation& related, Term any) {
  const long double most = std::min(a.term->range.high, b.term->range.high);
  Terms positions, all = {same(a.term, b.term)};
  for (int at = 0; at < most && most <= kFewItems; ++at) positions.push_back(smt::integer(at));
  if (most > kFewItems && !any.exists()) throw smt::TooLarge("comparing two lists of unknown length");
  if (most > kFewItems) positions = {any};
  for (const Term at : positions) {
    const Datum item = a.items(at);
    all.push_back(implies(at < a.term, related(item, b.items(at))));
  }
  return all_of(all);
}

Piece as_written(const Piece& piece, bool same_language) {
  if (piece.shape->wire == Wire::Sequence || (piece.shape->wire == Wire::Tuple && !same_language))
    return as_list(piece);
  if (piece.shape->wire != Wire::Character) return piece;
  // A byte beyond ASCII is no character, so it is moved out of their way.
  const Term unit = piece.shape->bits == 8 ? wrap(piece.term, smt::range_of_bits(8, false)) : piece.term;
  const Term moved = piece.shape->bits == 8 ? pick(unit < smt::integer(128), unit, unit + smt::integer(0xDC00)) : unit;
  return {piece.when, Conventions().shape_of(ir::string_type({})), string_operation(smt::Op::FromUnit, {moved})};
}

Term alike_numbers(const Piece& a, const Piece& b, bool same_language) {
  if (same_language && a.is(Sort::Float) && a.term->sort != b.term->sort) {
    return same(to_real(smt::Sort::Float64, a.term), to_real(smt::Sort::Float64, b.term));
  }
  if (same_language || a.term == b.term) return same(a.term, b.term);
  const Term is_equal = real_equal(a.term, b.term);
  if (a.is(Sort::Int) || b.is(Sort::Int)) return is_equal;
  return is_equal || (real_operation(smt::Op::IsNan, a.term) && real_operation(smt::Op::IsNan, b.term));
}

bool may_be_alike(const ir::Type& a, const ir::Type& b, bool same_language) {
  if (same_language) return a.sort == b.sort && a.wire == b.wire && a.name == b.name;
  if ((a.wire == Wire::Absent) != (b.wire == Wire::Absent)) return false;
  if (a.wire == Wire::Object && b.wire == Wire::Object && a.name != b.name) return false;
  return a.sort == b.sort || (a.is_number() && b.is_number());
}

}  // namespace

Term of_pieces(const Datum& a, const Datum& b, const std::function<Term(const Piece&, const Piece&)>& test) {
  Terms cases;
  for (const Piece& first : a.pieces()) {
    for (const Piece& second : b.pieces()) {
      const Term both = first.when && second.when;
      if (!both.is_false()) cases.push_back(implies(both, test(first, second)));
    }
  }
  return cases.empty() ? truth(a.pieces().empty() && b.pieces().empty()) : all_of(cases);
}

Piece as_list(const Piece& piece) {
  if (piece.shape->wire != Wire::Tuple && piece.shape->wire != Wire::Sequence) return piece;
  return piece.is(Sort::List) ? piece : list(Conventions().shape_of(ir::list_type({})), piece.fields).pieces()[0];
}

Term equal(const Datum& a, const Datum& b) {
  return of_pieces(a, b, [](const Piece& x, const Piece& y) {
    if (x.shape->is_number() && y.shape->is_number()) return real_equal(x.term, y.term);
    if (x.is(Sort::Opaque) || y.is(Sort::Opaque)) throw smt::TooLarge("comparing the result of an unknown call");
    if (!same_shape(*x.shape, *y.shape)) return truth(false);
    if (x.is(Sort::List)) return of_items(x, y, equal, {});
    return x.term.exists() ? same(x.term, y.term) : of_fields(x, y, equal);
  });
}

Term any_position(int depth) { return input("position " + std::to_string(depth), smt::Sort::Int, smt::kLengths); }

Term alike(const Datum& a, const Datum& b, bool same_language, int depth) {
  const auto at_depth = [&](int inner) -> Relation {
    return [=](const Datum& x, const Datum& y) { return alike(x, y, same_language, inner); };
  };
  return of_pieces(a, b, [&](const Piece& first, const Piece& second) {
    const Piece x = as_written(first, same_language), y = as_written(second, same_language);
    if (!may_be_alike(*x.shape, *y.shape, same_language)) return truth(false);
    if (x.shape->is_number()) return alike_numbers(x, y, same_language);
    if (x.is(Sort::List)) return of_items(x, y, at_depth(depth + 1), any_position(depth));
    return x.term.exists() ? same(x.term, y.term) : of_fields(x, y, at_depth(depth));
  });
}

}  // namespace understudy::symbolic
