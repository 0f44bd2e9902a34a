// Values whose parts are all constants: making them up, and passing them to and from a shim.
#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/contracts/numbers.hpp"
#include "prove/contracts/trials.hpp"
#include "sources/lexicon.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

constexpr int64_t kLongestList = 300;

Value text_form(const Case& value) {
  const std::u32string units = code_points(value.scalar->value.string());
  if (value.shape.units == ir::Units::Utf16) return from_utf16(std::u16string(units.begin(), units.end()));
  if (value.shape.units == ir::Units::Bytes) return Value::from_bytes(std::string(units.begin(), units.end()));
  return value.scalar->value;
}

List list_form(const Sequence& list) {
  List items;
  for (int64_t at = 0; at < list.length->value.integer(); ++at) items.push_back(wire_form(list.at(integer(at))));
  return items;
}

Value record_form(const Case& value) {
  using ir::Wire;
  if (const SequencePtr entries = entries_of(value)) {
    if (value.shape.name != "Record") return {value.shape.name == "Set" ? Tag::Set : Tag::Map, list_form(*entries)};
    Record members;
    for (const Value& pair : list_form(*entries)) members.push_back({pair.list()[0].string(), pair.list()[1]});
    return members;
  }
  const Wire wire = value.shape.wire;
  if (wire == Wire::Tuple || wire == Wire::Sequence) {
    const List items = list_form(*sequence(value.fields));
    return wire == Wire::Tuple ? Value(Tag::Tuple, items) : items;
  }
  Record members;
  for (size_t at = 0; at < value.fields.size(); ++at) {
    if (value.fields[at].cases.at(0).shape.wire != Wire::Absent)
      members.push_back({value.shape.fields[at], wire_form(value.fields[at])});
  }
  if (wire == Wire::Object) return {Tag::Object, Record{{"class", value.shape.name}, {"fields", members}}};
  return wire == Wire::Symbols ? Value(Tag::Symbols, members) : members;
}

Value plain_form(const Case& value) {
  const ir::Wire wire = value.shape.wire;
  switch (value.shape.sort) {
    case ir::Sort::Null: return wire == ir::Wire::Plain ? Value() : Value(Tag::Undefined, {});
    case ir::Sort::Int:
      if (wire == ir::Wire::Character && value.scalar->range.low < 0) return value.scalar->value;
      if (wire == ir::Wire::Character)
        return from_utf16(std::u16string(1, static_cast<char16_t>(value.scalar->value.integer())));
      if (wire == ir::Wire::Number && !value.scalar->range.within({-kMaxSafeInteger, kMaxSafeInteger}))
        return to_double(value.scalar->value);
      return wire == ir::Wire::BigInt ? Value(Tag::BigInt, exact_text(value.scalar->value)) : value.scalar->value;
    case ir::Sort::String: return wire == ir::Wire::Symbol ? Value(Tag::Symbol, text_form(value)) : text_form(value);
    case ir::Sort::List:
      return wire == ir::Wire::Tuple ? Value(Tag::Tuple, list_form(*value.list)) : list_form(*value.list);
    case ir::Sort::Record: return record_form(value);
    case ir::Sort::Opaque: throw TooLarge("a value is not known");
    default: return value.scalar->value;
  }
}

SequencePtr settled(const Sequence& list, Evaluator& evaluate, const ir::Type* collection) {
  const Value length = evaluate(list.length);
  if (!length.is(Kind::Int) || length.integer() > kLongestList) throw TooLarge("a list is too long");
  Values items;
  std::set<std::string> keys;
  for (int64_t at = 0; at < length.integer(); ++at) {
    Symbolic item = settled(list.at(integer(at)), evaluate);
    if (!collection || keys.insert(to_json(wire_form(key_of(*collection, item)))).second)
      items.push_back(std::move(item));
  }
  return sequence(std::move(items));
}

}  // namespace

Symbolic settled(const Symbolic& value, Evaluator& evaluate) {
  const auto found = std::ranges::find_if(value.cases, [&](const Case& each) { return evaluate.holds(each.when); });
  if (found == value.cases.end()) throw TooLarge("a value is not known");
  Case made = *found;
  if (const SequencePtr entries = entries_of(made))
    return of_fields(made.shape, {of_list(settled(*entries, evaluate, &made.shape))});
  if (made.scalar.exists()) made.scalar = constant(made.scalar->sort, evaluate(made.scalar));
  if (made.is(ir::Sort::String)) {
    std::u32string units = code_points(made.scalar->value.string());
    for (char32_t& unit : units) {
      const bool is_held = made.shape.units == ir::Units::Bytes   ? unit <= 0xFF
                           : made.shape.units == ir::Units::Utf16 ? unit <= 0xFFFF
                                                                  : !is_surrogate(unit);
      if (!is_held) unit = U'a' + unit % 26;
    }
    made.scalar = constant(Sort::String, from_code_points(units));
  }
  if (made.is(ir::Sort::Float)) return of_float(made.shape, made.scalar);
  if (made.list) made.list = settled(*made.list, evaluate, nullptr);
  for (Symbolic& field : made.fields) field = settled(field, evaluate);
  return alone(std::move(made));
}

Value wire_form(const Symbolic& value) {
  const Case& only = value.cases.at(0);
  return only.shape.wire == ir::Wire::Typed ? Value(Tag::Typed, List{only.shape.name, plain_form(only)})
                                            : plain_form(only);
}

Symbolic from_wire(const Value& value, const ir::FrontEnd& language) {
  const auto all = [&](const List& items) {
    Values made;
    for (const Value& item : items) made.push_back(from_wire(item, language));
    return of_list(sequence(std::move(made)));
  };
  if (value.is(Tag::BigInt)) return constant_of(ir::int_type().written_as(ir::Wire::BigInt), value);
  if (value.is(Kind::Int) || value.is(Tag::Int)) return constant_of(language.integer, value);
  switch (value.kind()) {
    case Kind::Null: return scalar(ir::null_type());
    case Kind::Bool: return boolean(truth(value.boolean()));
    case Kind::Float: return constant_of(language.real, value);
    case Kind::String: return constant_of(language.text, value);
    case Kind::List: return all(value.list());
    case Kind::Record: {
      Case made = scalar(ir::record_type({}, {})).cases[0];
      for (const Member& member : value.record()) {
        made.shape.fields.push_back(member.key);
        made.fields.push_back(from_wire(member.value, language));
      }
      return alone(std::move(made));
    }
    default: break;
  }
  switch (value.tag()) {
    case Tag::Undefined: return scalar(ir::null_type(ir::Wire::Undefined));
    case Tag::Tuple:
    case Tag::Symbol:
    case Tag::Symbols:
    case Tag::Unicode: return from_wire(value.payload(), language);
    case Tag::Typed: return from_wire(value.payload().list()[1], language);
    case Tag::Set: return of_fields(ir::collection_type("Set", {}), {all(value.payload().list())});
    case Tag::Map: {
      Values entries;
      for (const Value& pair : value.payload().list()) {
        entries.push_back(of_fields(ir::tuple_type({{}, {}}, ir::Wire::Sequence),
                                    {from_wire(pair.list()[0], language), from_wire(pair.list()[1], language)}));
      }
      return of_fields(ir::collection_type("Map", {}), {of_list(sequence(std::move(entries)))});
    }
    default: return anything();
  }
}

Sampler::Sampler(const Routine& routine, uint64_t seed) : random_(seed) {
  for (const understudy::Node node : routine.function->node.descendants()) {
    const std::optional<Value> number = node.children().empty() ? number_of(node) : std::nullopt;
    if (number && number->is(Kind::Int) && std::abs(number->integer()) <= 1000) literals_.push_back(*number);
    if (const auto text = node.kind().starts_with("string") ? text_of(node) : std::nullopt)
      literals_.emplace_back(*text);
  }
}

Value Sampler::made_up(const smt::Node& input) {
  const auto size = static_cast<int64_t>(count_ + 4) / 6;
  if (input.sort == Sort::Bool) return random_.chance(50);
  const Value literal = literals_.empty() || size < 3 || random_.chance(67) ? Value() : random_.pick(literals_);
  if (input.sort == Sort::String) {
    static const List texts = {"", "a", "b", "ab", "a b", "A/1", "ß", "😀"};
    const Value& text =
        literal.is(Kind::String) ? literal : texts[random_.below(std::min<size_t>(size + 1, texts.size()))];
    return text_constant(text.string(), ir::Units::Utf16)->value;
  }
  int64_t number = literal.is(Kind::Int) ? literal.integer() + random_.between(-1, 1)
                                         : random_.between(0, size) * (random_.chance(25) ? -1 : 1);
  if (input.name.ends_with('?')) number = random_.between(0, static_cast<int64_t>(input.range.high));
  if (input.name.ends_with('#'))
    number = random_.between(0, std::max<int64_t>(std::min<int64_t>(size, 4), input.operands.empty() ? size / 3 : 0));
  if (input.sort != Sort::Int) return static_cast<double>(number) / (size > 1 ? 4 : 1);
  return static_cast<int64_t>(std::clamp<long double>(number, input.range.low, input.range.high));
}

std::optional<Values> Sampler::next(const Values& parameters, Term wanted) {
  ++count_;
  Evaluator evaluate;
  evaluate.define = [&](const smt::Node& input, const List&) { return made_up(input); };
  if (!holds_for_sure(evaluate, wanted)) return std::nullopt;
  Values made;
  for (const Symbolic& each : parameters) made.push_back(settled(each, evaluate));
  return made;
}

}  // namespace understudy::contracts
