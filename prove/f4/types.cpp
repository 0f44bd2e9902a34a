// Passing values from one language's types to another's.
#include "prove/f4/types.hpp"

#include <algorithm>

#include "bundles/number.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::f4 {
namespace {

using ir::Sort;
using ir::Type;
using ir::Wire;
using smt::Term;
using namespace symbolic;

std::vector<Type> members_of(const Type& type) {
  return type.is(Sort::Union) ? type.parts : type.is(Sort::Never) ? std::vector<Type>() : std::vector{type};
}

// The member that takes values of this shape: the same one if there is such, and else the nearest.
std::optional<Type> taker(const Type& type, const Type& shape) {
  std::optional<Type> found;
  int best = 0;
  for (const Type& member : members_of(type)) {
    const bool is_absent = (member.wire == Wire::Absent) != (shape.wire == Wire::Absent);
    const bool is_akin =
        member.sort == shape.sort && std::ranges::is_permutation(member.fields, shape.fields) && !is_absent;
    const int rank = same_shape(member, shape) ? 3 : is_akin ? 2 : member.is_number() && shape.is_number();
    if (rank > best) found = member;
    best = std::max(best, rank);
  }
  return found;
}

smt::Range whole_range(const Type& number) {
  if (number.is(Sort::Int)) return smt::range_of_bits(number.bits, number.is_signed);
  // A shim writes 2^53 itself as a float.
  return number.bits == 32 ? smt::Range{-0x1p24L, 0x1p24L} : smt::Range{1 - 0x1p53L, 0x1p53L - 1};
}

Type natural(const Type& sent, const ir::FrontEnd& language) {
  switch (sent.sort) {
    case Sort::Int: return language.integer;
    case Sort::Float: return language.real;
    case Sort::String: return language.text;
    case Sort::Null: return sent.wire == Wire::Absent ? sent : language.null;
    default:
      return sent.written_as(sent.wire == Wire::Tuple || sent.wire == Wire::Sequence ? Wire::Sequence : Wire::Plain);
  }
}

bool is_listed(const List& among, const Value& value) {
  return among.empty() || std::ranges::any_of(among, [&](const Value& each) {
           return each == value || (is_number(each) && is_number(value) && compare_numbers(each, value) == 0);
         });
}

void narrow_variant(Variant& variant, const Type& type) {
  const bool is_float = variant.shape->is(Sort::Float);
  if (variant.shape->is_number() && (!is_float || type.is(Sort::Int))) {
    variant.range = overlap(variant.range, whole_range(type));
    if (is_float) variant.range = overlap(variant.range, whole_range(*variant.shape));
    if (is_float) variant.form = Variant::Form::Whole;
  }
  if (variant.among.empty()) {
    variant.among = type.among;
    for (Value& each : variant.among)
      each = variant.shape->is(Sort::Int) ? Value(static_cast<int64_t>(to_double(each))) : each;
  } else if (std::ranges::any_of(variant.among, [&](const Value& each) { return is_listed(type.among, each); })) {
    std::erase_if(variant.among, [&](const Value& each) { return !is_listed(type.among, each); });
  }
  for (size_t at = 0; at < variant.parts.size(); ++at) {
    narrow(variant.parts[at], type.parts[type.is(Sort::List) ? 0 : type.field(variant.shape->fields[at]).value_or(0)]);
  }
}

Term converted_number(const Conventions& conventions, Term number, const Type& type, Term& fits) {
  const smt::Sort sort = conventions.sort_of(type);
  if (type.is(Sort::Float) && !number.is(smt::Sort::Int)) {
    const Term real = to_real(sort, number);
    if (real != number) fits = fits && real_equal(real, number);
    return real;
  }
  const Term exact = number.is(smt::Sort::Int) ? number : to_integer(number);
  const smt::Range range = whole_range(type);
  fits = fits && lies_in(exact, range) && real_equal(exact, number);
  return type.is(Sort::Int) ? promise(exact, range) : whole(sort, exact);
}

Datum converted_piece(const Conventions& conventions, const Piece& piece, const Type& type, Term& fits) {
  const Shape shape = conventions.shape_of(type);
  if (type.is_number()) return scalar(shape, converted_number(conventions, piece.term, type, fits));
  if (type.is(Sort::List)) {
    Term each_fits = smt::truth(true);
    converted(conventions, piece.items(any_position(0)), type.item(), each_fits);
    if (!each_fits.is_true()) throw smt::TooLarge("a list whose items the replacement's type may not hold");
    return list(shape, piece.term, [conventions, items = piece.items, item = type.item()](Term at) {
      Term ignored = smt::truth(true);
      return converted(conventions, items(at), item, ignored);
    });
  }
  std::vector<Datum> fields;
  for (size_t at = 0; at < type.fields.size(); ++at) {
    fields.push_back(converted(conventions, piece.field(type.fields[at]), type.parts[at], fits));
  }
  return type.is(Sort::Record) ? record(shape, fields) : scalar(shape, piece.term);
}

}  // namespace

Type received(const Type& sent, const Type& declared, const ir::FrontEnd& language) {
  std::vector<Type> members;
  for (const Type& member : members_of(sent)) {
    const std::optional<Type> own = taker(declared, member);
    if (!own && !declared.is(Sort::Never)) continue;
    Type made = own.value_or(natural(member, language));
    // Where an annotation converts nothing, an integer stays one.
    if (member.is(Sort::Int) && made.is(Sort::Float) && !has_fixed_widths(language)) made = language.integer;
    for (size_t at = 0; at < made.parts.size(); ++at) {
      const Type& part = member.parts[made.is(Sort::List) ? 0 : member.field(made.fields[at]).value_or(0)];
      made.parts[at] = received(part, own ? own->parts[at] : Type(), language);
    }
    members.push_back(std::move(made));
  }
  if (members.empty() && !sent.is(Sort::Never)) {
    ir::unsupported({},
                    "passing " + describe(sent) + " as " + describe(declared) + ", without a mapping in adapter.yml,");
  }
  return one_of(members);
}

bool holds_all(const Type& received, const Type& sent) {
  return std::ranges::all_of(members_of(sent), [&](const Type& member) {
    const std::optional<Type> own = taker(received, member);
    if (!own || own == member || std::ranges::count(members_of(received), member)) return own.has_value();
    if (member.is(Sort::Float)) return own->is(Sort::Float) && own->bits >= member.bits;
    if (member.is(Sort::Int) && !whole_range(member).within(whole_range(*own))) return false;
    for (size_t at = 0; at < own->parts.size(); ++at) {
      if (!holds_all(own->parts[at], member.parts[own->is(Sort::List) ? 0 : member.field(own->fields[at]).value_or(0)]))
        return false;
    }
    return own->among.empty() || (!member.among.empty() && std::ranges::all_of(member.among, [&](const Value& each) {
             return is_listed(own->among, each);
           }));
  });
}

void narrow(Layout& layout, const Type& received) {
  std::erase_if(layout, [&](const Variant& variant) { return !taker(received, *variant.shape); });
  for (Variant& variant : layout) {
    // Members of one shape cannot be told apart here, so each is kept whole.
    const auto is_alike = [&](const Type& member) {
      return same_shape(member, taker(received, *variant.shape).value_or(Type()));
    };
    const Type type = std::ranges::count_if(members_of(received), is_alike) > 1 ? join(received, {}) : received;
    narrow_variant(variant, taker(type, *variant.shape).value_or(Type()));
  }
}

Datum converted(const Conventions& conventions, const Datum& datum, const Type& received, Term& fits) {
  Datum result;
  for (const Piece& piece : datum.pieces()) {
    const std::optional<Type> type = taker(join(received, {}), *piece.shape);
    Term own = smt::truth(type.has_value());
    if (type) result = choose(piece.when, converted_piece(conventions, piece, *type, own), result);
    fits = fits && implies(piece.when, own);
  }
  return result;
}

}  // namespace understudy::f4
