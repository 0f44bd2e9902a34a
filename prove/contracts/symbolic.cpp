#include "prove/contracts/symbolic.hpp"

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

constexpr size_t kMaxIdentityArguments = 8;

SequencePtr picked(Term condition, const SequencePtr& a, const SequencePtr& b) {
  if (a == b) return a;
  Sequence made{pick(condition, a->length, b->length),
                [=](Term at) { return pick(condition, a->at(at), b->at(at)); },
                fresh_signature("list"),
                {Sequence::Made::Chosen, a, b, condition}};
  const SequencePtr base = a->shorter == b ? b : b->shorter == a ? a : a->shorter == b->shorter ? a->shorter : nullptr;
  if (base) {
    made.shorter = base;
    made.grew = pick(condition, a == base ? truth(false) : a->grew, b == base ? truth(false) : b->grew);
    made.last = a == base ? b->last : b == base ? a->last : pick(condition, a->last, b->last);
  }
  return std::make_shared<Sequence>(std::move(made));
}

Case merged(Term condition, Case a, const Case& b) {
  a.when = pick(condition, a.when, b.when);
  if (a.shape.bits != b.shape.bits || a.shape.is_signed != b.shape.is_signed) a.shape = ir::join(a.shape, b.shape);
  if (a.scalar.exists()) a.scalar = pick(condition, a.scalar, b.scalar);
  if (a.list) a.list = picked(condition, a.list, b.list);
  for (size_t at = 0; at < a.fields.size(); ++at)
    a.fields[at] = pick(condition, a.fields[at], *b.field(a.shape.fields[at]));
  return a;
}

}  // namespace

const Symbolic* Case::field(std::string_view name) const {
  const std::optional<size_t> at = shape.field(name);
  return at ? &fields[*at] : nullptr;
}

Signature& Signature::add(const Symbolic& value) {
  name += "(";
  for (const Case& each : value.cases) {
    name += std::to_string(static_cast<int>(each.shape.sort)) + ":" + std::to_string(static_cast<int>(each.shape.wire));
    name += each.shape.name + joined(each.shape.fields, ",");
    if (each.is(ir::Sort::Opaque)) name += Pool::fresh("some value");
    if (value.cases.size() > 1) arguments.push_back(each.when);
    if (each.scalar.exists()) arguments.push_back(each.scalar);
    if (each.list) {
      name += each.list->identity.name;
      arguments.insert(arguments.end(), each.list->identity.arguments.begin(), each.list->identity.arguments.end());
    }
    for (const Symbolic& field : each.fields) add(field);
    name += ";";
  }
  name += ")";
  return *this;
}

Signature fresh_signature(std::string_view name) { return {Pool::fresh(name)}; }

Symbolic Sequence::at(Term position) const {
  if (const auto found = known.find(position->id); found != known.end()) return found->second;
  const Symbolic made = item(position);
  return known[position->id] = made;
}

Symbolic alone(Case one) {
  one.when = truth(true);
  return {{std::move(one)}};
}

Symbolic scalar(ir::Type shape, Term term) {
  shape.parts.clear();
  shape.among.clear();
  return alone({{}, std::move(shape), term});
}

Symbolic of_list(SequencePtr list, ir::Type shape) {
  Symbolic made = scalar(std::move(shape));
  made.cases[0].list = std::move(list);
  return made;
}

Symbolic of_fields(ir::Type shape, std::vector<Symbolic> fields) {
  Symbolic made = scalar(std::move(shape));
  made.cases[0].fields = std::move(fields);
  return made;
}

Term text_constant(std::string_view text, ir::Units units) {
  std::u32string each;
  if (units == ir::Units::CodePoints) each = code_points(text);
  for (const char16_t unit : to_utf16(units == ir::Units::Utf16 ? text : "")) each += unit;
  for (const unsigned char byte : units == ir::Units::Bytes ? text : "") each += byte;
  return constant(Sort::String, from_code_points(each));
}

SequencePtr sequence(Term length, std::function<Symbolic(Term)> item, Sequence::Made made) {
  return std::make_shared<Sequence>(Sequence{length, std::move(item), fresh_signature("list"), std::move(made)});
}

SequencePtr sequence(std::vector<Symbolic> items) {
  const Term length = integer(std::ssize(items));
  return sequence(length, [items = std::move(items)](Term position) {
    if (position.is(Op::Constant) && position->range.within({0, items.size() - 1.0L}))
      return items[position->value.integer()];
    Symbolic found;
    for (int64_t at = std::ssize(items) - 1; at >= 0; --at) found = pick(same(position, integer(at)), items[at], found);
    return found;
  });
}

SequencePtr concatenated(const SequencePtr& a, const SequencePtr& b) {
  if (a->length == integer(0) && !b->length.is(Op::Constant)) return b;
  Sequence made{a->length + b->length,
                [=](Term at) {
                  const Term is_first = b->length == integer(0)   ? truth(true)
                                        : a->length == integer(0) ? truth(false)
                                                                  : at < a->length;
                  if (is_first.is(Op::Constant)) return is_first.is_true() ? a->at(at) : b->at(at - a->length);
                  return pick(is_first, a->at(at), b->at(at - a->length));
                },
                fresh_signature("list"),
                {Sequence::Made::Joined, a, b}};
  if (b->length == integer(1)) {
    made.shorter = a;
    made.grew = truth(true);
    made.last = b->at(integer(0));
  }
  return std::make_shared<Sequence>(std::move(made));
}

SequencePtr sliced(const SequencePtr& list, Term from, Term to) {
  if (from == integer(0) && to == list->length) return list;
  Signature identity = list->identity / "[:]";
  identity.arguments.insert(identity.arguments.end(), {from, to});
  if (identity.arguments.size() > kMaxIdentityArguments) identity = fresh_signature("list");
  return std::make_shared<Sequence>(Sequence{promise(to - from, {0, list->length->range.high}),
                                             [=](Term at) { return list->at(at + from); },
                                             identity,
                                             {Sequence::Made::Sliced, list, nullptr, from}});
}

SequencePtr stored(const SequencePtr& list, Term position, const Symbolic& item, Sequence::Made::How how) {
  return sequence(list->length, [=](Term at) { return pick(same(at, position), item, list->at(at)); },
                  {how, list, nullptr, position});
}

Symbolic pick(Term condition, const Symbolic& a, const Symbolic& b) {
  if (condition.is_true()) return a;
  if (condition.is_false() || a.cases.empty()) return b;
  if (b.cases.empty()) return a;
  Symbolic made;
  const auto partner = [](const Symbolic& side, const Case& one) {
    return std::ranges::find_if(side.cases, [&](const Case& other) { return ir::same_shape(other.shape, one.shape); });
  };
  for (const Case& each : a.cases) {
    const auto other = partner(b, each);
    made.cases.push_back(other == b.cases.end() ? each : merged(condition, each, *other));
    if (other == b.cases.end()) made.cases.back().when = condition && each.when;
  }
  for (const Case& each : b.cases) {
    if (partner(a, each) == a.cases.end()) made.cases.emplace_back(each).when = !condition && each.when;
  }
  std::erase_if(made.cases, [](const Case& each) { return each.when.is_false(); });
  return made;
}

Symbolic by_case(const Symbolic& value, const std::function<Symbolic(const Case&)>& with) {
  Symbolic made;
  for (auto each = value.cases.rbegin(); each != value.cases.rend(); ++each) made = pick(each->when, with(*each), made);
  return made;
}

Symbolic by_case(const Symbolic& a, const Symbolic& b, const std::function<Symbolic(const Case&, const Case&)>& with) {
  return by_case(a, [&](const Case& left) { return by_case(b, [&](const Case& right) { return with(left, right); }); });
}

Term where(const Symbolic& value, const std::function<Term(const Case&)>& test) {
  Terms all;
  for (const Case& each : value.cases) all.push_back(each.when && test(each));
  return any_of(all);
}

Term scalar_of(const Symbolic& value, ir::Sort sort) {
  Term found;
  for (const Case& each : value.cases) {
    if (each.is(sort)) found = found.exists() ? pick(each.when, each.scalar, found) : each.scalar;
  }
  return found.exists() ? found
                        : zero_of(sort == ir::Sort::Bool  ? Sort::Bool
                                  : sort == ir::Sort::Int ? Sort::Int
                                                          : Sort::String);
}

ir::Type type_of(const Symbolic& value) {
  ir::Type all;
  for (const Case& each : value.cases) {
    ir::Type own = each.shape;
    if (each.list) own.parts = {type_of(each.list->any_item())};
    for (const Symbolic& field : each.fields) own.parts.push_back(type_of(field));
    all = ir::join(all, own);
  }
  return all;
}

ir::Type source_type(ir::Type type) {
  if (ir::same_shape(type, kWhole)) return kDouble;
  std::ranges::transform(type.parts, type.parts.begin(), source_type);
  return ir::join(type, {});
}

SequencePtr entries_of(const Case& value) {
  if (value.shape.wire != ir::Wire::Collection || value.fields[0].cases.empty()) return nullptr;
  return value.fields[0].cases[0].list;
}

Symbolic key_of(const ir::Type& collection, const Symbolic& entry) {
  return collection.name == "Set" ? entry : by_case(entry, [](const Case& pair) { return pair.fields[0]; });
}

Term position_unknown(const Sequence& list, const Symbolic& key) {
  Signature name{"position of " + list.identity.name, list.identity.arguments};
  name.add(key);
  return input(name.name, Sort::Int, {-1, INFINITY}, name.arguments);
}

}  // namespace understudy::contracts
