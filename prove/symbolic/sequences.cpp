// Lowering strings and lists.
#include <algorithm>
#include "prove/symbolic/counterpart.hpp"

#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {

using ir::Op;
using smt::integer;

namespace {

// Strings are ordered unit by unit if one has no more than this many.
constexpr int kUnitsOrdered = 4;
// Where a key lies among more entries than this is unknown to the solver.
constexpr int kEntriesSearched = 8;

Term length_of(Term text) { return string_operation(smt::Op::Length, {text}); }

Term surplus_in(Term text, ir::Units units) {
  if (text.is(smt::Op::Concat)) return surplus_in(text[0], units) + surplus_in(text[1], units);
  if (text.is(smt::Op::If) && text->height < 16)
    return pick(text[0], surplus_in(text[1], units), surplus_in(text[2], units));
  const Term extra = apply(units == ir::Units::Utf16 ? "exact.surplus_utf16" : "exact.surplus_bytes", smt::Sort::Int,
                           {text}, smt::kLengths);
  return pick(same(length_of(text), integer(0)), integer(0), extra);
}

// A position in a language's own units, as one in code points, where it is known: at either end of the text, as far as
// each code point there is one unit.
struct Position {
  Term at, is_known;
};

Position in_code_points(Term text, ir::Units units, Term position) {
  const Term length = length_of(text), surplus = surplus_in(text, units), from_end = position - surplus;
  const auto is_plain = [&](Term from, Term to) {
    const Term part = string_operation(smt::Op::Slice, {text, from, to});
    return (integer(0) <= from && to <= length) && same(surplus_in(part, units), integer(0));
  };
  const Term is_early = same(surplus, integer(0)) || is_plain(integer(0), position);
  if (from_end == length) return {length, smt::truth(true)};
  return {pick(is_early, position, from_end), is_early || is_plain(from_end, length)};
}

// Where a key is in an argument's entries, whose keys `key_at` gives. It does not exist for other entries.
Term position_in_argument(Term count, const std::function<Datum(int)>& key_at, const Datum& key) {
  const Terms parts = smt::subterms({count, key_at(0).pieces().at(0).term});
  const auto is_argument = [](Term each) { return !each.is(smt::Op::Input) || each->name.starts_with("input "); };
  if (!count.is(smt::Op::Input) || !count->operands.empty() || !std::ranges::all_of(parts, is_argument) ||
      key.pieces().size() != 1)
    return {};
  const Term far =
      apply("position in " + count->name, smt::Sort::Int, {key.pieces()[0].term}, {-1, smt::kLengths.high});
  Term found = pick(integer(kEntriesSearched) < count, pick(far < count, far, integer(-1)), integer(-1));
  for (int at = kEntriesSearched; at-- > 0;)
    found = pick(integer(at) < count && equal(key_at(at), key), integer(at), found);
  return found;
}

}  // namespace

// How many more units the string has than the term has code points.
Term Executor::surplus(const ir::Expr& text) {
  const ir::Units units = text.type().units;
  return conventions_.code_points && units != ir::Units::CodePoints ? surplus_in(term(text), units) : integer(0);
}

Term Executor::ordered_strings(const ir::Expr& a, const ir::Expr& b) {
  stop(Stop::Kind::Unsupported, integer(0) < surplus(a) + surplus(b),
       "ordering text whose units the two languages count differently");
  const Term first = term(a), second = term(b);
  const long double shorter = std::min(length_of(first)->range.high, length_of(second)->range.high);
  if (shorter > kUnitsOrdered) return apply("exact.before", smt::Sort::Bool, {first, second});
  Term is_before = integer(shorter) < length_of(second);
  for (int64_t at = shorter; at-- > 0;) {
    const Term x = string_operation(smt::Op::At, {first, integer(at)});
    const Term y = string_operation(smt::Op::At, {second, integer(at)});
    is_before =
        integer(at) < length_of(second) && (length_of(first) <= integer(at) || pick(same(x, y), is_before, x < y));
  }
  return is_before;
}

Term Executor::of_strings(const ir::Expr& expression) {
  const Op op = expression->op;
  const ir::Expr& first = expression->operands[0];
  Terms operands;
  for (const ir::Expr& operand : expression->operands) operands.push_back(term(operand));
  if (op == Op::Decimal) return apply("exact.decimal", smt::Sort::String, operands);
  if (op == Op::Length) return length_of(operands[0]) + surplus(first);
  const ir::Units units = (op == Op::FromUnit ? expression : first).type().units;
  const char32_t most = units == ir::Units::Bytes ? 0xFF : units == ir::Units::Utf16 ? 0xFFFF : 0x10FFFF;
  Term is_unsafe = smt::truth(false);
  const bool is_counted_otherwise = op != Op::FromUnit && surplus(first) != integer(0);
  if (is_counted_otherwise && op == Op::IndexOf && operands[2] == integer(0)) {
    const Term at = string_operation(smt::Op::IndexOf, operands);
    const Term before = string_operation(smt::Op::Slice, {operands[0], integer(0), at});
    return pick(at < integer(0), at, at + surplus_in(before, units));
  }
  if (is_counted_otherwise && op == Op::IndexOf) is_unsafe = integer(0) < surplus(first);
  if (is_counted_otherwise && (op == Op::Slice || op == Op::At)) {
    const Position from = in_code_points(operands[0], units, operands[1]);
    const Position to = in_code_points(operands[0], units, op == Op::At ? operands[1] + integer(1) : operands[2]);
    is_unsafe = !(from.is_known && to.is_known);
    operands.back() = to.at;
    operands[1] = from.at;
  }
  if (op == Op::FromUnit && conventions_.code_points) is_unsafe = integer(most == 0xFF ? 0x80 : 0xD800) <= operands[0];
  stop(Stop::Kind::Unsupported, is_unsafe, "a position in text whose units the two languages count differently");
  return string_operation(counterpart(op), operands, conventions_.code_points ? 0x10FFFF : most);
}

Datum Executor::of_lists(const ir::Expr& expression) {
  const std::vector<ir::Expr>& operands = expression->operands;
  const Shape shape = conventions_.shape_of(expression.type());
  if (expression->op == Op::MakeList) {
    std::vector<Datum> items;
    for (const ir::Expr& operand : operands) items.push_back(value(operand));
    return list(shape, items);
  }
  if (expression->op == Op::Repeat) {
    return list(shape, promise(term(operands[1]), {0, INFINITY}), [item = value(operands[0])](Term) { return item; });
  }
  const Piece first = piece(operands[0]);
  if (expression->op == Op::Length) return scalar(shape, first.term);
  const Piece second = piece(operands[1]);
  if (expression->op == Op::At) return first.items(second.term);
  if (expression->op == Op::Slice) {
    return list(shape, promise(term(operands[2]) - second.term, {0, first.term->range.high}),
                [items = first.items, from = second.term](Term at) { return items(from + at); });
  }
  const auto either = [](Term condition, const std::function<Datum()>& then, const std::function<Datum()>& otherwise) {
    if (condition.is(smt::Op::Constant)) return condition.is_true() ? then() : otherwise();
    const Datum chosen = then();
    return choose(condition, chosen, otherwise());
  };
  if (expression->op == Op::Store) {
    return list(shape, first.term, [=, item = value(operands[2])](Term at) {
      return either(
          same(at, second.term), [&] { return item; }, [&] { return first.items(at); });
    });
  }
  return list(shape, first.term + second.term, [=](Term at) {
    return either(
        at < first.term, [&] { return first.items(at); }, [&] { return second.items(at - first.term); });
  });
}

// Only a Map or Set whose keys are constants, and looking in an argument.
Datum Executor::of_collections(const ir::Expr& expression) {
  const Op op = expression->op;
  const ir::Expr& holder = expression->operands[0];
  const auto require = [](bool holds) {
    if (!holds) throw smt::TooLarge("a map or set that is built or changed");
  };
  require(op == Op::Position || op == Op::WithEntry || op == Op::Distinct);
  const Piece given = holder.is(ir::Sort::List) ? piece(holder) : piece(holder).fields.at(0).pieces().at(0);
  const auto key_of = [&](const Datum& entry) {
    Datum key = holder.is(ir::Sort::List) || holder.type().name == "Set" ? entry : entry.pieces().at(0).field("0");
    require(std::ranges::all_of(key.pieces(), [](const Piece& each) { return each.fields.empty() && !each.items; }));
    return key;
  };
  const Shape shape = conventions_.shape_of(expression.type());
  if (op == Op::Position && !holder.is(ir::Sort::List) && !given.term.is(smt::Op::Constant)) {
    const Term at = position_in_argument(
        given.term, [&](int at) { return key_of(given.items(integer(at))); }, value(expression->operands[1]));
    require(at.exists());
    return scalar(shape, at);
  }
  require(given.term.is(smt::Op::Constant));
  std::vector<Datum> entries;
  const auto position_of = [&](const Datum& key) {
    Term found = integer(-1);
    for (size_t at = entries.size(); at-- > 0;) found = pick(equal(key_of(entries[at]), key), integer(at), found);
    return found;
  };
  const auto put = [&](const Datum& entry) {
    const Term at = position_of(key_of(entry));
    require(at.is(smt::Op::Constant));
    (at == integer(-1) ? entries.emplace_back() : entries[at->value.integer()]) = entry;
  };
  for (int64_t at = 0; at < given.term->value.integer(); ++at)
    op == Op::Distinct ? put(given.items(integer(at))) : entries.push_back(given.items(integer(at)));
  if (op == Op::Position) return scalar(shape, position_of(value(expression->operands[1])));
  if (op == Op::WithEntry) put(value(expression->operands[1]));
  return record(shape, {list(given.shape, entries)});
}

}  // namespace understudy::symbolic
