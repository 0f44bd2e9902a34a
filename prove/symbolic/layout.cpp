#include "prove/symbolic/layout.hpp"

#include <algorithm>
#include <cfloat>

#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "prove/smt/compute.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::symbolic {
namespace {

using ir::Sort;
using smt::integer;
using Form = Variant::Form;

constexpr int64_t kMaxStoredItems = 5000;

smt::Range positions(size_t count) { return {0, static_cast<long double>(count) - 1}; }

// The sort and range of each of a variant's own leaves.
std::vector<std::pair<smt::Sort, smt::Range>> own_leaves(const Conventions& conventions, const Variant& variant) {
  using enum smt::Sort;
  const ir::Type& shape = *variant.shape;
  if (!variant.among.empty()) return {{Int, positions(variant.among.size())}};
  if (shape.is(Sort::Null) || shape.is(Sort::Never) || shape.is(Sort::Record)) return {};
  if (shape.is(Sort::List)) return {{Int, smt::kLengths}};
  if (variant.form == Form::Whole) return {{Int, variant.range}};
  if (variant.form == Form::WholeOrMinusZero) return {{Int, variant.range}, {Bool, {}}};
  if (conventions.sort_of(shape) == Ratio) return {{Int, {}}, {Int, {1, INFINITY}}};
  return {{conventions.sort_of(shape), variant.range}};
}

Datum assemble_from(const Conventions& conventions, const Layout& layout, const Leaf*& next);

Datum assemble_variant(const Conventions& conventions, const Variant& variant, const Leaf*& next) {
  const Leaf* own = next;
  next += own_leaves(conventions, variant).size();
  const smt::Sort sort = conventions.sort_of(*variant.shape);
  if (!variant.among.empty()) {
    Datum found;
    for (size_t at = variant.among.size(); at-- > 0;) {
      found = choose(same(own->term, integer(at)), literal(conventions, *variant.shape, variant.among[at]), found);
    }
    return found;
  }
  if (variant.shape->is(Sort::List)) {
    return list(variant.shape, own->term, [conventions, item = variant.parts[0], leaves = own->items](Term at) {
      return assemble(conventions, item, leaves(at));
    });
  }
  std::vector<Datum> fields;
  if (next == own) {
    for (const Layout& part : variant.parts) fields.push_back(assemble_from(conventions, part, next));
    return record(variant.shape, std::move(fields));
  }
  if (variant.form == Form::Any)
    return scalar(variant.shape, next - own == 2 ? fraction(own[0].term, own[1].term) : own->term);
  return scalar(variant.shape, whole(sort, own->term,
                                     next - own == 2 ? own[1].term && same(own->term, integer(0)) : smt::truth(false)));
}

Datum assemble_from(const Conventions& conventions, const Layout& layout, const Leaf*& next) {
  const Term tag = layout.size() > 1 ? (next++)->term : integer(0);
  std::vector<Datum> variants;
  for (const Variant& variant : layout) variants.push_back(assemble_variant(conventions, variant, next));
  Datum found;
  for (size_t at = variants.size(); at-- > 0;) found = choose(same(tag, integer(at)), variants[at], found);
  return found;
}

Terms own_terms(const Variant& variant, Term term) {
  if (term.is(smt::Op::Fraction) && variant.form == Form::Any) return {term[0], term[1]};
  const std::optional<smt::WholeParts> parts = variant.form == Form::Any ? std::nullopt : whole_parts(term);
  if (!parts && variant.form != Form::Any) throw smt::TooLarge("a list holds numbers of more than one form");
  return parts ? Terms{parts->number, parts->is_minus_zero} : Terms{term};
}

void add_unknown(const Conventions& conventions, const Layout& layout, const std::string& name, const Terms& arguments,
                 Leaves& leaves) {
  const auto next_name = [&] { return name + "." + std::to_string(leaves.size()); };
  if (layout.size() > 1) leaves.push_back({input(next_name(), smt::Sort::Int, positions(layout.size()), arguments)});
  for (const Variant& variant : layout) {
    const std::string own = next_name();
    for (const auto& [sort, range] : own_leaves(conventions, variant)) {
      leaves.push_back({input(next_name(), sort, range, arguments)});
    }
    if (!variant.shape->is(Sort::List)) {
      for (const Layout& part : variant.parts) add_unknown(conventions, part, name, arguments, leaves);
      continue;
    }
    leaves.back().items = [=, item = variant.parts[0]](Term at) {
      Terms inner = arguments;
      inner.push_back(at);
      return unknown_leaves(conventions, item, own, inner);
    };
  }
}

bool widen_variant(Variant& variant, const Piece& piece, const ir::Type& type) {
  bool grew = false;
  if (piece.is(Sort::Float)) {
    const std::optional<smt::WholeParts> parts = whole_parts(piece.term);
    const Form form = !parts ? Form::Any : parts->is_minus_zero.is_false() ? Form::Whole : Form::WholeOrMinusZero;
    grew = form > variant.form;
    variant.form = std::max(form, variant.form);
    const long double most = type.bits == 32 ? 0x1p24L : 0x1p53L;
    variant.range = variant.form == Form::Any ? smt::Range{-INFINITY, INFINITY, true} : smt::Range{-most, most};
  }
  if (piece.is(Sort::List)) {
    grew = widen(variant.parts[0], piece.items(any_position(-1)), type.parts.empty() ? ir::Type() : type.item());
  }
  for (size_t at = 0; at < piece.fields.size(); ++at) {
    const std::string& name = variant.shape->fields[at];
    const std::optional<size_t> declared = type.parts.empty() ? std::nullopt : type.field(name);
    grew |= widen(variant.parts[at], piece.field(name), declared ? type.parts[*declared] : ir::Type());
  }
  return grew;
}

bool store_from(const Value& value, const Layout& layout, const Leaf*& next, smt::Assignment& values);

bool put(Term leaf, const Value& value, smt::Assignment& values) {
  if (is_number(value) &&
      !leaf->range.holds(value.is(Kind::Int) ? value.integer() : static_cast<long double>(to_double(value))))
    return false;
  if (leaf.is(smt::Op::Input)) values[smt::Evaluator().key_of(leaf)] = value;
  return true;
}

bool store_scalar(const Value& value, const Variant& variant, Term leaf, smt::Assignment& values) {
  const Value& plain = unwrapped(value);
  for (size_t at = 0; at < variant.among.size(); ++at) {
    const Value& each = variant.among[at];
    if (each == plain || (is_number(each) && is_number(plain) && compare_numbers(each, plain) == 0))
      return put(leaf, at, values);
  }
  if (!variant.among.empty()) return false;
  if (leaf.is(smt::Sort::Bool)) return plain.is(Kind::Bool) && put(leaf, plain, values);
  if (leaf.is(smt::Sort::String)) {
    return plain.is(Kind::String) && put(leaf, literal({}, *variant.shape, plain).pieces()[0].term->value, values);
  }
  if (!is_number(plain) || !std::isfinite(to_double(plain))) return false;
  if (!leaf.is(smt::Sort::Int)) return put(leaf, to_double(plain), values);
  if (is_integer(plain)) return put(leaf, Value::from_digits(exact_text(plain)), values);
  return to_double(plain) == std::trunc(to_double(plain)) && put(leaf, smt::whole_value(to_double(plain)), values);
}

bool store_variant(const Value& value, const Variant& variant, const Leaf*& next, smt::Assignment& values) {
  const Leaf* own = next;
  next += own_leaves({}, variant).size();
  const List* items = items_of(value);
  if (variant.shape->is(Sort::List)) {
    for (size_t at = 0; items && at < items->size(); ++at) {
      if (!store((*items)[at], variant.parts[0], own->items(integer(at)), values)) return false;
    }
    return items && put(own->term, items->size(), values);
  }
  if (next != own) return store_scalar(value, variant, own->term, values);
  // A symbol stands for a field that is not there.
  const Value absent(Tag::Symbol, "");
  if (variant.shape->is(Sort::Null)) {
    const ir::Wire wire = variant.shape->wire;
    return value == (wire == ir::Wire::Absent      ? absent
                     : wire == ir::Wire::Undefined ? Value(Tag::Undefined, {})
                                                   : Value());
  }
  std::optional<Record> members = items ? Record() : members_of(value);
  for (size_t at = 0; items && at < items->size(); ++at) members->push_back({std::to_string(at), (*items)[at]});
  bool fits = members.has_value();
  for (size_t at = 0; at < variant.parts.size(); ++at) {
    const Value* member = members ? find(*members, variant.shape->fields[at]) : nullptr;
    fits &= store_from(member ? *member : absent, variant.parts[at], next, values);
  }
  return fits;
}

bool store_from(const Value& value, const Layout& layout, const Leaf*& next, smt::Assignment& values) {
  const Term tag = layout.size() > 1 ? (next++)->term : integer(0);
  bool fits = false;
  for (size_t at = 0; at < layout.size(); ++at) {
    if (store_variant(value, layout[at], next, values) && !fits) fits = put(tag, at, values);
  }
  return fits;
}

}  // namespace

Layout layout_of(const Conventions& conventions, const ir::Type& type) {
  Layout layout;
  for (const ir::Type& member : type.is(Sort::Union) ? type.parts : std::vector{type}) {
    if (member.is(Sort::Never)) continue;
    Variant& variant = layout.emplace_back(Variant{.shape = conventions.shape_of(member), .among = member.among});
    const long double most = member.bits == 32 ? FLT_MAX : DBL_MAX;
    if (member.is(Sort::Int)) variant.range = smt::range_of_bits(member.bits, member.is_signed);
    if (member.is(Sort::Float)) variant.range = {-most, most};
    // Every language writes these back as it read them.
    if (member.is(Sort::Opaque)) variant.range = smt::range_of_bits(32, true);
    for (const ir::Type& part : member.parts) variant.parts.push_back(layout_of(conventions, part));
  }
  return layout;
}

bool widen(Layout& layout, const Datum& datum, const ir::Type& type) {
  bool grew = false;
  for (const Piece& piece : datum.pieces()) {
    ir::Type declared = piece.is(Sort::Float) ? *piece.shape : ir::Type();
    for (const ir::Type& member : shapes_of(type)) {
      if (same_shape(member, *piece.shape)) declared = member;
    }
    auto variant =
        std::ranges::find_if(layout, [&](const Variant& each) { return same_shape(*each.shape, *piece.shape); });
    if (variant == layout.end()) {
      variant = layout.insert(variant, {piece.shape, piece.is(Sort::Float) ? Form::Whole : Form::Any});
      if (declared.is(Sort::Int)) variant->range = smt::range_of_bits(declared.bits, declared.is_signed);
      variant->parts.resize(piece.is(Sort::List) ? 1 : piece.fields.size());
      grew = true;
    }
    grew |= widen_variant(*variant, piece, declared);
  }
  return grew;
}

Leaves unknown_leaves(const Conventions& conventions, const Layout& layout, const std::string& name,
                      const Terms& arguments) {
  Leaves leaves;
  add_unknown(conventions, layout, name, arguments, leaves);
  return leaves;
}

Datum assemble(const Conventions& conventions, const Layout& layout, const Leaves& leaves) {
  const Leaf* next = leaves.data();
  return assemble_from(conventions, layout, next);
}

Leaves flatten(const Conventions& conventions, const Layout& layout, const Datum& datum) {
  Leaves leaves(layout.size() > 1, {integer(0)});
  for (size_t at = 0; at < layout.size(); ++at) {
    const Variant& variant = layout[at];
    const auto is_its = [&](const ir::Type& shape) { return same_shape(shape, *variant.shape); };
    if (at > 0) leaves[0].term = pick(has(datum, is_its), integer(at), leaves[0].term);
    const Datum own = only(datum, is_its);
    const Piece* piece = own.pieces().empty() ? nullptr : own.pieces().data();
    const Terms terms = piece && piece->term.exists() ? own_terms(variant, piece->term) : Terms();
    size_t next = 0;
    for (const auto& [sort, range] : own_leaves(conventions, variant)) {
      leaves.push_back({piece ? terms[next++] : range.low > 0 ? integer(1) : zero_of(sort)});
    }
    if (variant.shape->is(Sort::List)) {
      leaves.back().items = [conventions, item = variant.parts[0], own](Term position) {
        return flatten(conventions, item, own.pieces().empty() ? own : own.pieces()[0].items(position));
      };
    }
    for (size_t field = 0; field < variant.shape->fields.size(); ++field) {
      const Datum part = piece ? piece->field(variant.shape->fields[field]) : Datum();
      std::ranges::move(flatten(conventions, variant.parts[field], part), std::back_inserter(leaves));
    }
  }
  return leaves;
}

void store(const Leaves& from, const Leaves& to, smt::Evaluator& evaluate, smt::Assignment& values) {
  for (size_t at = 0; at < to.size(); ++at) {
    const Value value = evaluate(from[at].term);
    values[evaluate.key_of(to[at].term)] = value;
    if (to[at].items && to_double(value) > kMaxStoredItems) throw smt::TooLarge("a list is too long");
    for (int64_t item = 0; to[at].items && item < to_double(value); ++item) {
      store(from[at].items(integer(item)), to[at].items(integer(item)), evaluate, values);
    }
  }
}

bool store(const Value& value, const Layout& layout, const Leaves& to, smt::Assignment& values) {
  const Leaf* next = to.data();
  return store_from(value, layout, next, values);
}

}  // namespace understudy::symbolic
