// How Python turns values into text.
#include <algorithm>
#include <charconv>

#include "bundles/text.hpp"
#include "sources/python/operators.hpp"

namespace understudy::python {
namespace {

constexpr int64_t kMaxPrecision = 30;

int64_t take_number(std::string_view& text) {
  uint16_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

}  // namespace

Expr Operators::text(const Expr& value) const {
  return b_.split(value, [&](const Expr& x) {
    if (is_plain(x, Sort::String)) return x;
    if (is_plain(x, Sort::Null)) return b_.text("None");
    if (x.is(Sort::Bool)) return pick(x, b_.text("True"), b_.text("False"));
    if (is_plain(x, Sort::Float) && !is_python2(where_)) return apply("python.text", text_type(where_), {x});
    if (is_plain(x, Sort::Int)) {
      b_.assume("No integer that is turned into text has more than 4,300 digits.");
      return make(Op::Decimal, text_type(where_), {x});
    }
    if (is_internal(x, "caught error")) {
      b_.unsupported_if(is_error_of(b_, part(x, 0), "KeyError", errors_of(b_.sources())), "the text of a KeyError");
      return part(x, 1);
    }
    if (x.type().wire != Wire::Typed || class_of(b_.sources(), x.type()).is_its_value) unsuited("str", {x});
    return concatenated(b_.text(x.type().name + "."), enum_part(x, "name"));
  });
}

Expr Operators::fixed(const Expr& number, int64_t digits) const {
  if (digits > kMaxPrecision) unsupported({}, "this precision");
  return apply("libc.fixed", text_type(where_), {as_float(number), integer(digits)});
}

Expr Operators::formatted(const Expr& value, std::string_view spec) const {
  if (spec.empty()) return text(value);
  return b_.split(value, [&](const Expr& x) {
    std::string_view rest = spec, fill = " ", align;
    if (is_among(rest.substr(1, 1), {"<", ">"})) {
      fill = rest.substr(0, 1);
      rest.remove_prefix(1);
    }
    if (is_among(rest.substr(0, 1), {"<", ">"})) {
      align = rest.substr(0, 1);
      rest.remove_prefix(1);
    }
    const bool zeros = rest.starts_with('0');
    const int64_t width = take_number(rest);
    const bool precise = rest.size() > 2 && rest.starts_with('.');
    rest.remove_prefix(precise);
    const int64_t digits = precise ? take_number(rest) : 6;
    const bool whole = is_plain(x, Sort::Int) && !precise && is_among(rest, {"", "d"});
    if (zeros && whole && align.empty()) return zero_padded(b_, x, width);
    const bool words = is_plain(x, Sort::String) && !precise && is_among(rest, {"", "s"});
    if (zeros || !(whole || words || (is_plain_number(x) && rest == "f"))) {
      unsupported({}, "the format `" + std::string(spec) + "` of " + describe(x.type()));
    }
    return padded(b_, whole || words ? text(x) : fixed(x, digits), width, fill, align.empty() ? !words : align == ">");
  });
}

Expr Operators::filled(const Expr& pattern, const std::vector<Expr>& values) const {
  const std::optional<std::string> known = known_text(pattern);
  if (!known) unsupported({}, "a format that is computed");
  Expr result = b_.text("");
  size_t counted = 0, numbered = 0;
  for (std::string_view rest = *known; !rest.empty();) {
    const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
    const size_t literal = doubled ? 1 : std::min(rest.find_first_of("{}"), rest.size());
    if (literal > 0) {
      result = concatenated(result, b_.text(rest.substr(0, literal)));
      rest.remove_prefix(doubled ? 2 : literal);
      continue;
    }
    const size_t close = rest.find('}');
    std::string_view hole = rest.substr(1, close - 1);
    const bool has_number = !hole.empty() && std::isdigit(hole.front());
    const size_t at = has_number ? take_number(hole) : counted++;
    numbered += has_number;
    if (close == 0 || close == std::string_view::npos || (counted && numbered) || at >= values.size() ||
        !(hole.empty() || hole.starts_with(':')) || hole.find('{') != std::string_view::npos) {
      unsupported({}, "the format \"" + abridged(*known, 40) + "\"");
    }
    result = concatenated(result, formatted(values[at], hole.substr(!hole.empty())));
    rest.remove_prefix(close + 1);
  }
  return result;
}

Expr Operators::percent(const Expr& pattern, const Expr& values) const {
  return percent_formatted(b_, pattern, is_tuple(values) ? parts_of(values) : std::vector{values},
                           [&](char letter, const Expr& value, int64_t precision) {
                             if (letter == 's') return text(value);
                             return on_plain(value, [&](const Expr& x) {
                               return letter == 'f' ? fixed(x, precision) : text(as_integer(x, Op::Truncate));
                             });
                           });
}

}  // namespace understudy::python
