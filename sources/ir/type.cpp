#include "sources/ir/type.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy::ir {
namespace {

std::vector<Type> members_of(const Type& type) {
  if (type.is(Sort::Union)) return type.parts;
  return type.is(Sort::Never) ? std::vector<Type>() : std::vector{type};
}

Type from_members(std::vector<Type> members) {
  if (members.size() > 1) return {.sort = Sort::Union, .parts = std::move(members)};
  return members.empty() ? Type() : members.front();
}

Type join_alike(Type a, const Type& b) {
  a.among.clear();
  if (a.is(Sort::Int) && (a.bits != b.bits || a.is_signed != b.is_signed)) a = int_type().written_as(a.wire, a.name);
  for (size_t at = 0; at < a.parts.size(); ++at) {
    a.parts[at] = join(a.parts[at], b.parts[a.is(Sort::Record) ? b.field(a.fields[at]).value_or(0) : at]);
  }
  return a;
}

}  // namespace

std::optional<size_t> Type::field(std::string_view wanted) const {
  const auto found = std::ranges::find(fields, wanted);
  return found == fields.end() ? std::nullopt : std::optional<size_t>(found - fields.begin());
}

Type Type::written_as(Wire how, std::string class_name) const {
  Type changed = *this;
  changed.wire = how;
  changed.name = std::move(class_name);
  return changed;
}

Type null_type(Wire wire) { return {.sort = Sort::Null, .wire = wire}; }
Type bool_type() { return {.sort = Sort::Bool}; }
Type int_type(int bits, bool is_signed) { return {.sort = Sort::Int, .bits = bits, .is_signed = is_signed}; }
Type float_type(int bits) { return {.sort = Sort::Float, .bits = bits}; }
Type string_type(Units units) { return {.sort = Sort::String, .units = units}; }
Type list_type(Type item) { return {.sort = Sort::List, .parts = {std::move(item)}}; }
Type opaque_type() { return {.sort = Sort::Opaque}; }

Type record_type(std::vector<std::string> fields, std::vector<Type> types) {
  return {.sort = Sort::Record, .parts = std::move(types), .fields = std::move(fields)};
}

Type tuple_type(std::vector<Type> types, Wire wire) {
  std::vector<std::string> fields(types.size());
  for (size_t at = 0; at < fields.size(); ++at) fields[at] = std::to_string(at);
  return record_type(std::move(fields), std::move(types)).written_as(wire);
}

Type collection_type(std::string name, Type entry) {
  return record_type({"(entries)"}, {list_type(std::move(entry))}).written_as(Wire::Collection, std::move(name));
}

Type one_of(const std::vector<Type>& members) {
  std::vector<Type> kept;
  for (const Type& given : members) {
    for (const Type& member : members_of(given)) {
      const auto alike = std::ranges::find_if(kept, [&](const Type& other) {
        return other == member || (member.parts.empty() && member.bits == other.bits && same_shape(other, member));
      });
      if (alike == kept.end()) {
        kept.push_back(member);
      } else if (member.among.empty()) {
        alike->among.clear();
      } else if (!alike->among.empty()) {
        alike->among.insert(alike->among.end(), member.among.begin(), member.among.end());
      }
    }
  }
  return from_members(std::move(kept));
}

bool same_shape(const Type& a, const Type& b) {
  return a.sort == b.sort && a.wire == b.wire && a.name == b.name && a.units == b.units &&
         (!a.is(Sort::Float) || a.bits == b.bits) && std::ranges::is_permutation(a.fields, b.fields);
}

Type join(const Type& a, const Type& b) {
  std::vector<Type> kept;
  for (const Type* side : {&a, &b}) {
    for (const Type& member : members_of(*side)) {
      const auto alike = std::ranges::find_if(kept, [&](const Type& other) { return same_shape(other, member); });
      if (alike == kept.end()) {
        kept.push_back(join_alike(member, member));
      } else {
        *alike = join_alike(*alike, member);
      }
    }
  }
  return from_members(std::move(kept));
}

std::vector<Type> shapes_of(const Type& type) { return members_of(join(type, {})); }

bool is_reference(const Type& type) {
  if (type.is(Sort::Union)) return std::ranges::any_of(type.parts, is_reference);
  return type.is(Sort::List) || type.is(Sort::Record);
}

std::string describe(const Type& type) {
  std::vector<std::string> parts;
  for (const Value& value : type.among) parts.push_back(to_json(value));
  if (!parts.empty()) return joined(parts, " | ");
  for (size_t at = 0; at < type.parts.size(); ++at) {
    parts.push_back((type.fields.empty() ? "" : type.fields[at] + ": ") + describe(type.parts[at]));
  }
  switch (type.sort) {
    case Sort::Never: return "nothing";
    case Sort::Null: return type.wire == Wire::Plain ? "null" : type.wire == Wire::Absent ? "absent" : "undefined";
    case Sort::Bool: return "boolean";
    case Sort::Int: return type.bits ? fmt::format("{}int{}", type.is_signed ? "" : "u", type.bits) : "integer";
    case Sort::Float: return fmt::format("float{}", type.bits);
    case Sort::String: return type.wire == Wire::Symbol ? "symbol" : type.name.empty() ? "string" : type.name;
    case Sort::List: return type.item().is(Sort::Union) ? "list of (" + parts[0] + ")" : "list of " + parts[0];
    case Sort::Record: return type.name + "{" + joined(parts, ", ") + "}";
    case Sort::Union: return joined(parts, " | ");
    case Sort::Opaque: break;
  }
  return type.name.empty() ? "the result of an unknown call" : type.name;
}

}  // namespace understudy::ir
