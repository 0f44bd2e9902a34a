#include "bundles/asserted.hpp"

#include <algorithm>

#include "bundles/equality.hpp"
#include "bundles/expression.hpp"
#include "bundles/number.hpp"

namespace understudy {
namespace {

bool is_nullish(const Value& value) { return value.is(Kind::Null) || value.is(Tag::Undefined); }

const Value& built_in(const Value& value) {
  return value.is(Tag::Typed) ? built_in(value.payload().list()[1]) : value.is(Tag::Unicode) ? value.payload() : value;
}

bool coerce_alike(const Value& a, const Value& b) {
  if (is_nullish(a) || is_nullish(b)) return is_nullish(a) && is_nullish(b);
  const auto scalar = [](const Value& value) { return value.kind() < Kind::List || is_number(value); };
  if (!scalar(a) || !scalar(b) || (a.is(Kind::String) && b.is(Kind::String))) return false;
  static const Expression alike("Number(a) === Number(b)", {"a", "b"});
  return alike.holds({{"a", &a}, {"b", &b}});
}

Record defined(Record members) {
  std::erase_if(members, [](const Member& member) { return member.value.is(Tag::Undefined); });
  return members;
}

class Leniency {
 public:
  explicit Leniency(std::string_view claim) : claim_(claim), by_fields_(claim == "fields" || claim == "coerced") {}

  // `expected`, with each part that the assertion would take for `actual`'s replaced by that.
  Value concede(const Value& expected, const Value& actual) const {
    const Value& a = built_in(expected);
    const Value& b = built_in(actual);
    if (scalars_alike(a, b)) return actual;
    const bool as_record = by_fields_ && a.is(Kind::Record) && b.is(Tag::Object);
    const Value& seen = as_record ? b.payload()["fields"] : b;
    Value closer = within(a, seen);
    const bool tables = by_fields_ && closer.is(Kind::Record) && seen.is(Kind::Record);
    const bool same = tables
                          ? equality_key(defined(closer.record()), true) == equality_key(defined(seen.record()), true)
                          : equality_key(closer, true) == equality_key(seen, true);
    return same ? actual : closer;
  }

 private:
  bool scalars_alike(const Value& a, const Value& b) const {
    if (by_fields_) return claim_ == "coerced" && coerce_alike(a, b);
    const auto number = [&](const Value& value) {
      return claim_ == "numeric" && value.is(Kind::Bool) ? Value(value.boolean() ? 1 : 0) : value;
    };
    if (a.is(Kind::List) || a.is(Kind::Record)) return false;
    return is_number(number(a)) && is_number(number(b)) && std::is_eq(compare_numbers(number(a), number(b)));
  }

  Value within(const Value& a, const Value& b) const {
    if (a.is(Kind::Tagged) && b.is(a.tag())) {
      const bool unordered = a.is(Tag::Set) || a.is(Tag::Map);
      if (unordered && equality_key(a, false) == equality_key(b, false)) return b;
      return a.is(Tag::Tuple) || a.is(Tag::Symbols) ? Value(a.tag(), concede(a.payload(), b.payload())) : a;
    }
    Value closer = a;
    if (a.is(Kind::List) && b.is(Kind::List)) {
      for (size_t i = 0; i < std::min(a.list().size(), b.list().size()); ++i) {
        closer.list()[i] = concede(a.list()[i], b.list()[i]);
      }
    } else if (a.is(Kind::Record)) {
      for (auto& [key, value] : closer.record()) value = b.find(key) ? concede(value, b[key]) : value;
    }
    return closer;
  }

  std::string_view claim_;
  bool by_fields_;
};

// The languages disagree on zero, NaN and what is empty, so those pass either way.
bool may_be(bool truthy, const Value& value) {
  if (is_nullish(value) || value == false) return !truthy;
  const Value& plain = unwrapped(value);
  const List* items = items_of(value);
  const bool nothing = is_number(plain) && !(to_double(plain) < 0 || to_double(plain) > 0);
  return truthy || nothing || plain == "" || plain == Record() || (items && items->empty()) || plain.is(Kind::Tagged);
}

Value conceded_error(const Value& expected, const Value& actual, const ErrorNames& errors) {
  Record error{{"type", expected.find("type") ? expected["type"] : actual["type"]},
               {"message", expected.find("message") ? expected["message"] : actual["message"]}};
  const auto is_actual = [&](const std::string& type) { return actual["type"] == type; };
  for (const Value& subclass : expected["subclasses"].is(Kind::List) ? expected["subclasses"].list() : List()) {
    const auto mapped = errors.find(subclass.string());
    if (is_actual(subclass.string()) || (mapped != errors.end() && std::ranges::any_of(mapped->second, is_actual))) {
      set(error, "type", subclass);
    }
  }
  return error;
}

}  // namespace

Step conceded(const Step& asserted, const Observation& replacement, const ErrorNames& errors) {
  Step step = asserted;
  const std::string claim = take(step.seen, kAsserted).value_or("").string();
  for (const char* unseen : {"changed", "stdout", "stderr", "async"}) {
    if (const Value* effect = find(replacement, unseen)) set(step.seen, unseen, *effect);
  }
  Value* error = find(step.seen, "error");
  if (const Value* raised = find(replacement, "error"); error && raised)
    *error = conceded_error(*error, *raised, errors);
  const Value* actual = find(replacement, "return");
  Value* result = find(step.seen, "return");
  // An iterator that raises has given some items first.
  if (actual && error && find(replacement, "error")) set(step.seen, "return", *actual);
  if (!actual || !result || claim == "exact") return step;
  if (claim == "returns" || claim == "truthy") {
    const bool allowed = claim == "returns" || may_be(*result == true, *actual);
    if (allowed) *result = *actual;
  } else {
    *result = Leniency(claim).concede(*result, *actual);
  }
  return step;
}

bool states_result(const Observation& seen) {
  const Value* claim = find(seen, kAsserted);
  return !claim || (*claim != "returns" && *claim != "truthy");
}

}  // namespace understudy
