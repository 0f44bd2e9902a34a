#include "prove/contracts/numbers.hpp"

#include <algorithm>

#include "bundles/number.hpp"
#include "prove/smt/float_forms.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

Symbolic of_double(Term real, int depth) {
  if (const std::optional<WholeParts> parts = whole_parts(real)) return scalar(kWhole, parts->number);
  if (!real.is(Op::If) || depth == 0) return scalar(kDouble, real);
  return pick(real[0], of_double(real[1], depth - 1), of_double(real[2], depth - 1));
}

Term computed(Term call) try { return constant(call->sort, Evaluator()(call)); } catch (const TooLarge&) {
  return call;
}

// That `found` is the last position of `part` in `text`, or -1.
Term is_last(Term text, Term part, Term found) {
  const Term length = string_operation(Op::Length, {text}), end = found + string_operation(Op::Length, {part});
  const Term rest = string_operation(Op::Slice, {text, found + integer(1), length});
  return pick(string_operation(Op::Contains, {text, part}),
              integer(0) <= found && end <= length && same(string_operation(Op::Slice, {text, found, end}), part) &&
                  pick(same(found, end), same(end, length), !string_operation(Op::Contains, {rest, part})),
              same(found, integer(-1)));
}

}  // namespace

Symbolic constant_of(const ir::Type& type, const Value& value) {
  switch (type.sort) {
    case ir::Sort::Never: return {};
    case ir::Sort::Bool: return boolean(truth(value.boolean()));
    case ir::Sort::Int:
      return scalar(type,
                    constant(Sort::Int, value.is(Tag::BigInt) ? Value::from_digits(value.payload().string()) : value));
    case ir::Sort::Float:
      return of_float(type, real_constant(type.bits == 32 ? Sort::Float32 : Sort::Float64, to_double(value)));
    case ir::Sort::String: return scalar(type, text_constant(value.string(), type.units));
    default: return scalar(type);
  }
}

Symbolic of_float(const ir::Type& type, Term real) {
  return type.wire == ir::Wire::Number ? of_double(real, 2) : scalar(type, real);
}

Term as_float(const Case& number, Sort sort) {
  const Term term = number.scalar;
  if (!term.is(Sort::Int) || sort != Sort::Float64 || term->range.within(kExactInDouble)) return to_real(sort, term);
  return pick(lies_in(term, kExactInDouble), whole(sort, term), to_real(sort, term));
}

Term is_finite(const Case& number) {
  if (number.is(ir::Sort::Int)) return truth(true);
  return !real_operation(Op::IsNan, number.scalar) && !real_operation(Op::IsInfinite, number.scalar);
}

Term is_less(const Case& a, const Case& b, bool or_equal) {
  if (a.is(ir::Sort::String)) {
    const Term before =
        apply("exact.before", Sort::Bool, or_equal ? Terms{b.scalar, a.scalar} : Terms{a.scalar, b.scalar});
    return or_equal ? !before : before;
  }
  if (a.is(ir::Sort::Int) && b.is(ir::Sort::Int)) return or_equal ? a.scalar <= b.scalar : a.scalar < b.scalar;
  return (or_equal ? real_less_equal : real_less)(a.scalar, b.scalar);
}

Term is_equal(const Case& a, const Case& b) {
  if (!a.shape.is_number() || !b.shape.is_number()) {
    return !ir::same_shape(a.shape, b.shape) ? truth(false)
           : a.scalar.exists()               ? same(a.scalar, b.scalar)
                                             : truth(true);
  }
  return a.is(ir::Sort::Int) && b.is(ir::Sort::Int) ? same(a.scalar, b.scalar) : real_equal(a.scalar, b.scalar);
}

Term float_arithmetic(char op, Term a, Term b) {
  if (op == '-') return real_arithmetic(Op::Add, a, real_operation(Op::Negate, b));
  return real_arithmetic(op == '+' ? Op::Add : op == '*' ? Op::Multiply : op == '/' ? Op::Divide : Op::Remainder, a, b);
}

Term integer_arithmetic(char op, Term a, Term b) {
  return op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : integer_operation(Op::Remainder, a, b);
}

Symbolic rounded(Op op, const Case& number) {
  if (number.is(ir::Sort::Int)) return alone(number);
  const std::optional<Quotient> parts = quotient_parts(number.scalar);
  if (parts && number.shape.wire == ir::Wire::Number && op < Op::RoundEven) {
    return scalar(kWhole, promise(rounded_integer(op, *parts), kExactInDouble));
  }
  return of_float(number.shape, real_operation(op, number.scalar));
}

Term decimal_text(Theory& theory, Term number) {
  const Term text = apply("exact.decimal", Sort::String, {number});
  theory.define(text, [=] {
    // Within a longer text, the solver measures it by itself.
    const Term measured = raw(Op::Length, Sort::Int, {text}, kLengths);
    return integer(0) < measured && same(measured, string_operation(Op::Length, {text})) &&
           same(input("number written", Sort::Int, {}, {text}), number);
  });
  return text;
}

Term library_call(Theory& theory, const std::string& name, Sort sort, const Terms& arguments) {
  const Term result = apply(name, sort, arguments);
  const auto is_known = [](Term each) { return each.is(Op::Constant); };
  if (arguments[0].is(Sort::String) && std::ranges::all_of(arguments, is_known)) return computed(result);
  if (name.ends_with(".last_index")) theory.define(result, [=] { return is_last(arguments[0], arguments[1], result); });
  if (name.find(".trim") != std::string::npos)
    theory.define(result, [=] { return string_operation(Op::Contains, {arguments[0], result}); });
  return result;
}

Term index_of(Theory& theory, Term text, Term part, Term from) {
  const Term found = string_operation(Op::IndexOf, {text, part, from});
  if (from != integer(0)) return found;
  theory.define(found, [=] {
    return implies(integer(0) < found,
                   !string_operation(Op::Contains, {string_operation(Op::Slice, {text, from, found}), part}));
  });
  return found;
}

Term string_unit(Term text, Term position, ir::Units units) {
  return string_operation(Op::At, {text, position},
                          units == ir::Units::Bytes   ? 0xFF
                          : units == ir::Units::Utf16 ? 0xFFFF
                                                      : 0x10FFFF);
}

}  // namespace understudy::contracts
