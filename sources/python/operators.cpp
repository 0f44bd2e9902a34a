// Truth, comparison, membership and indexing.
#include "sources/python/operators.hpp"

#include "sources/python/collections.hpp"

namespace understudy::python {
namespace {

bool is_enum(const Type& type) { return type.wire == Wire::Typed; }

// Whether Python may find values equal that have two shapes, as True and 1 do.
bool mixes_shapes(const Type& type) {
  const auto has = [&](bool (*test)(const Type&)) { return holds(type, test); };
  const bool numbers = has([](const Type& each) { return each.is_number() && !is_enum(each); });
  return (numbers && has([](const Type& each) { return each.is(Sort::Bool); })) ||
         (has(is_enum) && holds(type, [&](const Type& each) { return each.parts.empty() && !is_enum(each); })) ||
         holds(type, [](const Type& each) { return each.is(Sort::Union) && holds(each, is_enum); });
}

}  // namespace

bool is_tuple(const Expr& value) { return value.is(Sort::Record) && value.type().wire == Wire::Tuple; }

Expr tuple(std::vector<Expr> parts) {
  const Type type = tuple_type(std::vector<Type>(parts.size()));
  return make(Op::MakeRecord, type, std::move(parts));
}

Expr Operators::enum_part(const Expr& member, std::string_view name) const {
  Expr result;
  for (const Class::Member& each : class_of(b_.sources(), member.type()).members) {
    Expr wanted = name == "name" ? b_.text(each.name) : each.value;
    if (member->op == Op::Constant && member->value == each.member->value) return wanted;
    result = result ? pick(equal(member, each.member), wanted, result) : wanted;
  }
  return result;
}

Expr Operators::plain(const Expr& value) const {
  if (value.is(Sort::Bool)) return pick(value, integer(1), integer(0));
  return is_enum(value.type()) && class_of(b_.sources(), value.type()).is_its_value ? enum_part(value, "value") : value;
}

Expr Operators::on_plain(const Expr& value, const Unary& with) const {
  return b_.split(value, [&](const Expr& each) { return with(plain(each)); });
}

Expr Operators::truthy(const Expr& value) const {
  return b_.split(value, [&](const Expr& each) {
    if (each.is(Sort::Bool)) return each;
    if (each.is(Sort::Null)) return truth(false);
    if (each.is(Sort::Opaque)) return make(Op::Truthy, {each});
    const Expr x = plain(each);
    if (is_plain_number(x)) return !is_zero(x);
    if (is_plain(x, Sort::String) || is_plain(x, Sort::List)) return length(x) > integer(0);
    if (is_collection(x.type())) return length(entries_in(x)) > integer(0);
    if (is_tuple(x)) return truth(!x.type().fields.empty());
    if (!is_table(x)) return truth(!class_of(b_.sources(), x.type()).name.empty());
    Expr any = truth(false);
    for (const Entry& entry : entries_of(b_, x)) any = any || !has_shape(entry.value, null_type(Wire::Absent));
    return any;
  });
}

Expr Operators::same_records(const Expr& a, const Expr& b) const {
  if (!same_shape(a.type(), b.type()) ||
      holds(outward(a).type(), [](const Type& each) { return each.wire == Wire::Absent; })) {
    return same_contents(b_, a, b);
  }
  if (a.type().wire == Wire::Object && class_of(b_.sources(), a.type()).is != Class::Is::Dataclass)
    unsuited("==", {a, b});
  Expr all = truth(true);
  for (const std::string& name : a.type().fields) {
    const Expr x = field(a, name), y = field(b, name);
    if (x.is(Sort::Float) || x.is(Sort::Union)) same_contents(b_, x, y);
    all = all && same(x, y);
  }
  return all;
}

Expr Operators::same(const Expr& a, const Expr& b) const {
  return b_.split(a, b, [&](const Expr& x, const Expr& y) {
    if (x.is(Sort::Opaque) || y.is(Sort::Opaque)) unsuited("==", {x, y});
    if (holds(x.type(), is_collection) || holds(y.type(), is_collection)) unsuited("==", {x, y});
    if (x.is(Sort::Record) && y.is(Sort::Record)) return same_records(x, y);
    if (x.is(Sort::List) && y.is(Sort::List)) {
      const Type both = join(x.type(), y.type());
      if (mixes_shapes(both) || holds(both, [](const Type& each) { return each.wire == Wire::Object; }))
        unsuited("==", {x, y});
      return same_contents(b_, x, y);
    }
    if (same_shape(x.type(), y.type())) return equal(x, y);
    const Expr left = plain(x), right = plain(y);
    const bool alike = same_shape(left.type(), right.type()) || (is_plain_number(left) && is_plain_number(right));
    return alike ? equal(left, right) : truth(false);
  });
}

Expr Operators::identical(const Expr& a, const Expr& b) const {
  return b_.split(a, b, [&](const Expr& x, const Expr& y) {
    if (x.is(Sort::Null) != y.is(Sort::Null) && !b_.sources().is_for_contracts) return truth(false);
    const auto is_unique = [](const Expr& each) {
      return each.is(Sort::Null) || each.is(Sort::Bool) || is_enum(each.type());
    };
    if (x.is(Sort::Opaque) || y.is(Sort::Opaque) || (!is_unique(x) && !is_unique(y))) unsuited("is", {x, y});
    return same_shape(x.type(), y.type()) ? equal(x, y) : truth(false);
  });
}

Expr Operators::contains(const Expr& container, const Expr& item) const {
  return b_.split(container, item, [&](const Expr& whole, const Expr& x) {
    if (whole.is(Sort::String)) {
      if (!is_plain(whole, Sort::String) || !is_plain(x, Sort::String)) unsuited("in", {x, whole});
      return make(Op::Contains, {whole, x});
    }
    if (is_collection(whole.type())) return has_key(whole, x);
    const Binary matches = [&](const Expr& a, const Expr& b) { return same(a, b); };
    if (is_table(whole)) {
      return looked_up(
          b_, whole, x, matches, [](const Expr&) { return truth(true); }, [] { return truth(false); });
    }
    const bool is_set = is_internal(whole, "set") && !is_reference(x.type());
    if (!is_set && !is_tuple(whole) && !is_plain(whole, Sort::List)) unsuited("in", {x, whole});
    if (holds(x.type(), [](const Type& each) { return each.is(Sort::Float); })) {
      b_.unsupported_if(!equal(x, x), "looking for NaN");
    }
    return loops_.any(loops_.over(whole), [&](const Expr& each) { return same(each, x); });
  });
}

Expr Operators::compare(std::string_view symbol, const Expr& a, const Expr& b) const {
  if (symbol == "==") return same(a, b);
  if (symbol == "is") return identical(a, b);
  if (symbol == "in") return contains(b, a);
  if (is_among(symbol, {"!=", "<>", "is not", "not in"})) {
    return b_.split(compare(symbol == "is not"   ? "is"
                            : symbol == "not in" ? "in"
                                                 : "==",
                            a, b),
                    [](const Expr& holds) { return !holds; });
  }
  return b_.split(a, b, [&](const Expr& x, const Expr& y) {
    if (!is_tuple(x) || !same_shape(x.type(), y.type())) return ordered(symbol, plain(x), plain(y));
    same_contents(b_, x, y);
    return b_.inlined([&](const auto& give) {
      for (size_t at = 0; at < x.type().fields.size(); ++at) {
        b_.when(!same(part(x, at), part(y, at)), [&] { give(compare(symbol, part(x, at), part(y, at))); });
      }
      give(truth(symbol.ends_with('=')));
    });
  });
}

void Operators::require_index(const Expr& index, std::string_view error) const {
  b_.raise_if(!fits(index, int_type(64)), error,
              is_python2(where_) ? "cannot fit 'long' into an index-sized integer"
                                 : "cannot fit 'int' into an index-sized integer");
}

Expr Operators::position(const Expr& sequence, const Expr& index, std::string_view message) const {
  if (!is_plain(index, Sort::Int)) unsuited("[]", {sequence, index});
  require_index(index, "IndexError");
  Expr at = known_integer(index) >= 0 ? index : from_either_end(index, sequence);
  b_.raise_if(!is_within(at, sequence), "IndexError", message);
  return at;
}

Expr Operators::item(const Expr& container, const Expr& key) const {
  return b_.split(container, key, [&](const Expr& whole, const Expr& index) {
    const Yield missing = [&] {
      b_.raise(b_.text("KeyError"), text(index));
      return never();
    };
    if (is_collection(whole.type())) return value_for(b_, whole, index, missing);
    if (is_table(whole)) {
      return looked_up(
          b_, whole, index, [&](const Expr& a, const Expr& b) { return same(a, b); }, std::identity(), missing);
    }
    if (is_tuple(whole)) {
      const auto size = static_cast<int64_t>(whole.type().fields.size());
      const int64_t at = known_integer(index).value_or(size);
      if (-size <= at && at < size) return part(whole, (at + size) % size);
      const Expr items = make(Op::MakeList, parts_of(whole));
      return item_at(items, position(items, plain(index), "tuple index out of range"));
    }
    if (!is_plain(whole, Sort::String) && !is_plain(whole, Sort::List)) unsuited("[]", {whole, index});
    return item_at(whole, position(whole, plain(index),
                                   whole.is(Sort::List) ? "list index out of range" : "string index out of range"));
  });
}

}  // namespace understudy::python
