#include "prove/symbolic/datum.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/smt/floats.hpp"
#include "sources/lexicon.hpp"

namespace understudy::symbolic {
namespace {

using ir::Sort;
using ir::Wire;
using smt::truth;

constexpr int64_t kMaxItems = 100'000;

std::string to_units(const std::string& text, ir::Units units) {
  if (units == ir::Units::CodePoints) return text;
  std::u32string all;
  if (units == ir::Units::Bytes) {
    for (const unsigned char byte : text) all += byte;
  } else {
    for (const char16_t unit : to_utf16(text)) all += unit;
  }
  return from_code_points(all);
}

Value from_units(const std::u32string& all, ir::Units units) {
  if (units == ir::Units::CodePoints) return from_code_points(all);
  if (units == ir::Units::Bytes) return Value::from_bytes({all.begin(), all.end()});
  return from_utf16(std::u16string(all.begin(), all.end()));
}

Piece merged(Term condition, const Piece& a, const Piece& b) {
  Piece piece{pick(condition, a.when, b.when), a.shape};
  if (a.term.exists()) piece.term = pick(condition, a.term, b.term);
  for (size_t at = 0; at < a.fields.size(); ++at) {
    piece.fields.push_back(choose(condition, a.fields[at], b.field(a.shape->fields[at])));
  }
  if (!a.items) return piece;
  const Items items = [condition, first = a.items, second = b.items](Term at) {
    const Datum item = first(at);
    return choose(condition, item, second(at));
  };
  piece.items = list(a.shape, piece.term, items).pieces()[0].items;
  return piece;
}

Value concrete_collection(const std::string& name, const List& entries) {
  std::set<std::string> keys;
  Record members;
  for (const Value& entry : entries) {
    const Value& key = name == "Set" ? entry : entry.list()[0];
    if (!keys.insert(to_json(key)).second) throw smt::TooLarge("a key is repeated");
    if (name == "dict" && key.is(Kind::String)) members.push_back({key.string(), entry.list()[1]});
  }
  if (name == "dict" && members.size() == entries.size()) return members;
  return {name == "Set" ? Tag::Set : Tag::Map, entries};
}

Value concrete_record(const Piece& piece, smt::Evaluator& evaluate) {
  Record members;
  List items;
  for (size_t at = 0; at < piece.fields.size(); ++at) {
    if (evaluate.holds(has(piece.fields[at], [](const ir::Type& type) { return type.wire == Wire::Absent; }))) continue;
    items.push_back(concrete(piece.fields[at], evaluate));
    members.push_back({piece.shape->fields[at], items.back()});
  }
  switch (piece.shape->wire) {
    case Wire::Tuple: return {Tag::Tuple, items};
    case Wire::Sequence: return items;
    case Wire::Collection: return concrete_collection(piece.shape->name, items.at(0).list());
    case Wire::Symbols: return members.empty() ? Value(members) : Value(Tag::Symbols, members);
    case Wire::Object: return {Tag::Object, Record{{"class", piece.shape->name}, {"fields", members}}};
    default: return members;
  }
}

Value concrete_piece(const Piece& piece, smt::Evaluator& evaluate) {
  const ir::Type& shape = *piece.shape;
  if (piece.is(Sort::Record)) return concrete_record(piece, evaluate);
  if (!piece.term.exists()) return shape.wire == Wire::Undefined ? Value(Tag::Undefined, {}) : Value();
  Value value = evaluate(piece.term);
  if (piece.is(Sort::Opaque) && !shape.name.empty()) throw smt::TooLarge("a built-in has no written form");
  if (piece.is(Sort::Opaque)) return to_double(value) > 0 ? value : Value(false);
  if (piece.is(Sort::List)) {
    if (to_double(value) > kMaxItems) throw smt::TooLarge("a list is too long");
    List items;
    for (int64_t at = 0; at < value.integer(); ++at) items.push_back(concrete(piece.items(smt::integer(at)), evaluate));
    return shape.wire == Wire::Tuple ? Value(Tag::Tuple, items) : items;
  }
  if (piece.is(Sort::String)) value = from_units(code_points(value.string()), shape.units);
  switch (shape.wire) {
    case Wire::Symbol: return {Tag::Symbol, value};
    case Wire::BigInt: return {Tag::BigInt, exact_text(value)};
    case Wire::Number: return from_double(value.real());
    case Wire::Character:
      return from_units({static_cast<char32_t>(value.integer())},
                        shape.bits == 8 ? ir::Units::Bytes : ir::Units::CodePoints);
    default: return value;
  }
}

}  // namespace

Shape Conventions::shape_of(ir::Type type) const {
  type.parts.clear();
  type.among.clear();
  if (code_points) type.units = ir::Units::CodePoints;
  return std::make_shared<const ir::Type>(std::move(type));
}

smt::Sort Conventions::sort_of(const ir::Type& type) const {
  if (type.is(Sort::Float))
    return fractions ? smt::Sort::Ratio : type.bits == 32 ? smt::Sort::Float32 : smt::Sort::Float64;
  return type.is(Sort::Bool) ? smt::Sort::Bool : type.is(Sort::String) ? smt::Sort::String : smt::Sort::Int;
}

Datum::Datum(std::vector<Piece> pieces) {
  std::erase_if(pieces, [](const Piece& piece) { return piece.when.is_false(); });
  if (pieces.size() == 1) pieces[0].when = truth(true);
  if (!pieces.empty()) pieces_ = std::make_shared<const std::vector<Piece>>(std::move(pieces));
}

const std::vector<Piece>& Datum::pieces() const {
  static const std::vector<Piece> none;
  return pieces_ ? *pieces_ : none;
}

Datum Piece::field(std::string_view name) const {
  const std::optional<size_t> at = shape->field(name);
  return at ? fields[*at] : scalar(Conventions().shape_of(ir::null_type(Wire::Absent)));
}

Datum scalar(Shape shape, Term term) { return Datum({{truth(true), std::move(shape), term}}); }

Datum boolean(Term term) {
  static const Shape shape = Conventions().shape_of(ir::bool_type());
  return scalar(shape, term);
}

Datum unset() {
  static const Shape shape = Conventions().shape_of({});
  return scalar(shape);
}

Datum record(Shape shape, std::vector<Datum> fields) {
  return Datum({{truth(true), std::move(shape), {}, std::move(fields)}});
}

Datum list(Shape shape, Term length, Items items) {
  struct Remembered {
    Items compute;
    std::unordered_map<uint32_t, Datum> known;
  };
  const Items remembering = [memory = std::make_shared<Remembered>(Remembered{std::move(items)})](Term at) {
    if (const auto found = memory->known.find(at->id); found != memory->known.end()) return found->second;
    return memory->known[at->id] = memory->compute(at);
  };
  return Datum({{truth(true), std::move(shape), length, {}, remembering}});
}

Datum list(Shape shape, const std::vector<Datum>& items) {
  return list(std::move(shape), smt::integer(items.size()), [items](Term at) {
    Datum found;
    for (size_t index = items.size(); index-- > 0;) {
      if (at->range.holds(index)) found = choose(same(at, smt::integer(index)), items[index], found);
    }
    return found;
  });
}

Datum literal(const Conventions& conventions, const ir::Type& type, const Value& value) {
  if (type.is(Sort::Never)) return {};
  const Shape shape = conventions.shape_of(type);
  const smt::Sort sort = conventions.sort_of(type);
  if (type.is(Sort::Null)) return scalar(shape);
  if (type.is(Sort::Float)) return scalar(shape, real_constant(sort, to_double(value)));
  return scalar(shape, constant(sort, type.is(Sort::String) ? to_units(value.string(), shape->units) : value));
}

Datum choose(Term condition, const Datum& a, const Datum& b) {
  if (a == b || condition.is_true() || b.pieces().empty()) return a;
  if (condition.is_false() || a.pieces().empty()) return b;
  std::vector<Piece> pieces, rest = b.pieces();
  for (const Piece& piece : a.pieces()) {
    const auto twin =
        std::ranges::find_if(rest, [&](const Piece& other) { return same_shape(*piece.shape, *other.shape); });
    pieces.push_back(twin == rest.end() ? piece : merged(condition, piece, *twin));
    if (twin == rest.end()) {
      pieces.back().when = condition && piece.when;
    } else {
      rest.erase(twin);
    }
  }
  for (Piece& piece : rest) {
    piece.when = !condition && piece.when;
    pieces.push_back(std::move(piece));
  }
  return Datum(std::move(pieces));
}

Term has(const Datum& datum, const std::function<bool(const ir::Type&)>& test) {
  Terms conditions;
  for (const Piece& piece : datum.pieces()) {
    if (test(*piece.shape)) conditions.push_back(piece.when);
  }
  return !conditions.empty() && conditions.size() == datum.pieces().size() ? truth(true) : any_of(conditions);
}

Datum only(const Datum& datum, const std::function<bool(const ir::Type&)>& test) {
  std::vector<Piece> pieces = datum.pieces();
  return std::erase_if(pieces, [&](const Piece& piece) { return !test(*piece.shape); }) ? Datum(std::move(pieces))
                                                                                        : datum;
}

Value concrete(const Datum& datum, smt::Evaluator& evaluate) {
  for (const Piece& piece : datum.pieces()) {
    if (!evaluate.holds(piece.when)) continue;
    Value value = concrete_piece(piece, evaluate);
    return piece.shape->wire == Wire::Typed ? Value(Tag::Typed, List{piece.shape->name, value}) : value;
  }
  throw smt::TooLarge("a value is missing");
}

}  // namespace understudy::symbolic
