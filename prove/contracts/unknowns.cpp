// Values of which only the type is known, and what is said of values by their structure.
#include <algorithm>
#include <cfloat>

#include "bundles/number.hpp"
#include "prove/contracts/numbers.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

Range range_of(const ir::Type& type, Extent extent) {
  if (type.wire != ir::Wire::Number) return type.bits ? range_of_bits(type.bits, type.is_signed) : Range{};
  const Range range = extent.is_exact ? Range{} : kExactInDouble;
  return type.is_signed ? range : overlap(range, {0, INFINITY});
}

Symbolic one_among(const Signature& name, size_t count, const std::function<Symbolic(size_t)>& member) {
  Symbolic made = member(count - 1);
  const Term which = input(name.name + "?", Sort::Int, {0, count - 1.0L}, name.arguments);
  for (size_t at = count - 1; at-- > 0;) made = pick(same(which, integer(at)), member(at), made);
  return made;
}

// Keys that are one kind of scalar have one position each. That is said of each entry that a query reads.
SequencePtr with_distinct_keys(Theory& theory, const Case& collection) {
  const SequencePtr entries = entries_of(collection);
  const ir::Type key = type_of(key_of(collection.shape, entries->any_item()));
  if (!key.is(ir::Sort::Int) && !key.is(ir::Sort::String) && !key.is(ir::Sort::Bool)) return entries;
  const auto item = [&theory, entries, shape = collection.shape](Term at) {
    const Symbolic entry = entries->at(at);
    const Term fact =
        implies(integer(0) <= at && at < entries->length, same(position_unknown(*entries, key_of(shape, entry)), at));
    for (const Term part : subterms(Signature().add(entry).arguments)) {
      if (part.is(Op::Input) && part->name.starts_with(entries->identity.name + "[]") && part->operands.back() == at)
        theory.define(part, fact);
    }
    return entry;
  };
  return std::make_shared<Sequence>(
      Sequence{.length = entries->length, .item = item, .identity = entries->identity, .distinct_keys = key});
}

}  // namespace

ir::Type with_whole_numbers(ir::Type type) {
  std::ranges::transform(type.parts, type.parts.begin(), with_whole_numbers);
  if (!ir::same_shape(type, kDouble) || !type.among.empty()) return type;
  ir::Type whole = kWhole;
  whole.is_signed = type.is_signed;
  return whole;
}

Symbolic unknown(Theory& theory, const ir::Type& type, const Signature& name, Extent extent) {
  if (!type.among.empty())
    return one_among(name, type.among.size(), [&](size_t at) { return constant_of(type, type.among[at]); });
  const auto leaf = [&](const char* suffix, Sort sort, Range range) {
    return input(name.name + suffix, sort, range, name.arguments);
  };
  switch (type.sort) {
    case ir::Sort::Never: return {};
    case ir::Sort::Bool: return scalar(type, leaf("", Sort::Bool, {}));
    case ir::Sort::Int:
      return scalar(type.wire == ir::Wire::Number ? kWhole : type, leaf("", Sort::Int, range_of(type, extent)));
    case ir::Sort::Float: {
      const long double most = type.bits == 32 ? FLT_MAX : DBL_MAX;
      const Range range = extent.is_finite ? Range{-most, most} : Range{.nan = true};
      return scalar(type, leaf("", type.bits == 32 ? Sort::Float32 : Sort::Float64, range));
    }
    case ir::Sort::String: return scalar(type, leaf("", Sort::String, {}));
    case ir::Sort::Union:
      return one_among(name, type.parts.size(), [&](size_t at) {
        return unknown(theory, type.parts[at], name / ("|" + std::to_string(at)), extent);
      });
    case ir::Sort::List: {
      if (type.item().is(ir::Sort::Never)) return of_list(sequence({}), type);
      const auto item = [&theory, type = type.item(), name, extent](Term at) {
        Signature own = name / "[]";
        own.arguments.push_back(at);
        return unknown(theory, type, own, extent);
      };
      return of_list(std::make_shared<Sequence>(Sequence{leaf("#", Sort::Int, {0, extent.longest}), item, name}), type);
    }
    case ir::Sort::Record: {
      theory.has_unknown_objects |= type.wire == ir::Wire::Plain;
      std::vector<Symbolic> fields;
      for (size_t at = 0; at < type.parts.size(); ++at)
        fields.push_back(unknown(theory, type.parts[at], name / (".'" + type.fields[at] + "'"), extent));
      Symbolic made = of_fields(type, std::move(fields));
      if (type.wire == ir::Wire::Collection)
        made.cases[0].fields[0] = of_list(with_distinct_keys(theory, made.cases[0]));
      return made;
    }
    default: return scalar(type);
  }
}

Term are_alike(Theory& theory, const Symbolic& a, const Symbolic& b, Likeness scalars) {
  return where(a, [&](const Case& left) {
    return where(b, [&](const Case& right) {
      if (!ir::is_reference(left.shape) || !ir::same_shape(left.shape, right.shape)) return scalars(left, right);
      if (left.list) {
        return same(left.list->length, right.list->length) &&
               theory.each_position(left.list->length, [&theory, x = left.list, y = right.list, scalars](Term at) {
                 return are_alike(theory, x->at(at), y->at(at), scalars);
               });
      }
      Terms all;
      for (const std::string& name : left.shape.fields)
        all.push_back(are_alike(theory, *left.field(name), *right.field(name), scalars));
      return all_of(all);
    });
  });
}

Term identical(Theory& theory, const Symbolic& a, const Symbolic& b) {
  return are_alike(theory, a, b, [](const Case& left, const Case& right) {
    if (!ir::same_shape(left.shape, right.shape)) return truth(false);
    return left.scalar.exists() ? same(left.scalar, right.scalar) : truth(true);
  });
}

Term conforms(Theory& theory, const Symbolic& value, const ir::Type& type) {
  Terms ways;
  for (const Value& allowed : type.among) ways.push_back(identical(theory, value, constant_of(type, allowed)));
  if (type.is(ir::Sort::Union)) {
    for (const ir::Type& member : type.parts) ways.push_back(conforms(theory, value, member));
  }
  if (!ways.empty()) return any_of(ways);
  return where(value, [&](const Case& each) {
    if (type.is(ir::Sort::Float) && each.shape.is_number() && each.shape.wire == type.wire)
      return type.wire == ir::Wire::Number ? is_finite(each) : truth(each.is(ir::Sort::Float));
    if (each.shape.sort != type.sort || each.shape.wire != type.wire || each.shape.name != type.name)
      return truth(false);
    if (each.is(ir::Sort::Int)) return lies_in(each.scalar, range_of(type, {.is_exact = true}));
    if (each.list) {
      if (conforms(theory, each.list->any_item(), type.item()).is_true()) return truth(true);
      return theory.each_position(each.list->length, [&theory, list = each.list, item = type.item()](Term at) {
        return conforms(theory, list->at(at), item);
      });
    }
    // A function that was proved without a field may copy or count it.
    Terms all = {truth(
        std::ranges::all_of(each.shape.fields, [&](const std::string& name) { return type.field(name).has_value(); }))};
    for (size_t at = 0; at < type.fields.size(); ++at) {
      const Symbolic* field = each.field(type.fields[at]);
      all.push_back(conforms(theory, field ? *field : scalar(ir::null_type(ir::Wire::Absent)), type.parts[at]));
    }
    return all_of(all);
  });
}

}  // namespace understudy::contracts
