#include "adapters/c/layout.hpp"

#include <algorithm>

#include "bundles/error.hpp"

namespace understudy::c {
namespace {

uint64_t size_of(const DebugEntry& type) { return type.number(DW_AT_byte_size).value_or(0); }

Record scalar(const DebugEntry& type) {
  const uint64_t encoding = type.number(DW_AT_encoding).value_or(0), size = size_of(type);
  const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
  const bool whole = is_signed || encoding == DW_ATE_unsigned || encoding == DW_ATE_unsigned_char;
  const bool real = type.name() == "float" || type.name() == "double" || type.name() == "long double";
  if (!real && encoding != DW_ATE_boolean && !(whole && size <= 8)) fail("a value of type {}", type.name());
  const char* kind = real ? "real" : !whole ? "boolean" : type.name() == "char" ? "character" : "integer";
  return {{"kind", kind}, {"size", size}, {"bits", 8 * size}, {"signed", is_signed}};
}

Record enumeration(const DebugEntry& type) {
  if (type.type().is_void()) fail("an enum that is not defined");
  Record description = scalar(type.type().peeled()), names;
  for (const DebugEntry& constant : type.children(DW_TAG_enumerator)) {
    const uint64_t value = constant.number(DW_AT_const_value).value_or(0);
    const bool is_signed = *find(description, "signed") == true;
    names.push_back({constant.name(), is_signed ? Value(value) : Value::from_digits(std::to_string(value))});
  }
  description.push_back({"names", names});
  return description;
}

// In bits. Before DWARF 4, and with Clang, a bit-field is placed from the most significant end of its storage unit.
uint64_t offset_of(const DebugEntry& member) {
  if (const auto offset = member.number(DW_AT_data_bit_offset)) return *offset;
  const uint64_t start = 8 * member.number(DW_AT_data_member_location).value_or(0);
  const auto from_top = member.number(DW_AT_bit_offset);
  return from_top ? start + 8 * size_of(member) - *from_top - member.number(DW_AT_bit_size).value_or(0) : start;
}

Record pointer(const DebugEntry& type, size_t item, bool single) {
  const auto is_const = [](const DebugEntry& part) { return part.is(DW_TAG_const_type); };
  return {{"kind", "pointer"},
          {"size", type.number(DW_AT_byte_size).value_or(sizeof(void*))},
          {"item", item},
          {"single", single},
          {"writable", !is_const(type.type().peeled_to(is_const))}};
}

}  // namespace

bool is_integer(const DebugEntry& declared) {
  const DebugEntry type = declared.peeled();
  if (!type.is(DW_TAG_base_type)) return false;
  const uint64_t encoding = type.number(DW_AT_encoding).value_or(0);
  return encoding == DW_ATE_signed || encoding == DW_ATE_unsigned ||
         (encoding == DW_ATE_unsigned_char && type.name() != "char");
}

size_t Layout::append(Record description) {
  types.emplace_back(std::move(description));
  return types.size() - 1;
}

size_t Layout::add(const DebugEntry& declared) {
  const DebugEntry type = declared.peeled();
  if (const auto found = known_.find(type.identity()); found != known_.end()) return found->second;
  if (type.is(DW_TAG_base_type)) return known_[type.identity()] = append(scalar(type));
  if (type.is(DW_TAG_enumeration_type)) return known_[type.identity()] = append(enumeration(type));
  if (type.is(DW_TAG_pointer_type)) return add_pointer(type, false);
  if (type.is(DW_TAG_array_type)) return add_array(type);
  if (type.is_void()) fail("a void pointer");
  if (type.is(DW_TAG_union_type)) fail("a union");
  if (type.is(DW_TAG_subroutine_type)) fail("a function pointer");
  if (!type.is(DW_TAG_structure_type)) fail("a type that is not standard C");
  if (size_of(type) == 0) fail("struct {}, whose fields are not known", type.name());
  // It is known before its fields are, as they may point to it.
  const size_t place = known_[type.identity()] = append({{"kind", "struct"}, {"size", size_of(type)}});
  Record fields = fields_of(type, 0);
  set(types[place].record(), "fields", std::move(fields));
  return place;
}

size_t Layout::add_result(const DebugEntry& declared) {
  const DebugEntry type = declared.peeled();
  if (!type.is(DW_TAG_pointer_type)) return add(type);
  const size_t item = add(type.type());
  if (types[item]["kind"] != "struct" && types[item]["kind"] != "character")
    fail("a pointer to an array of unknown length");
  return add_pointer(type, true);
}

size_t Layout::add_byte_pointer(const DebugEntry& declared) {
  return append(pointer(declared.peeled(), append({{"kind", "integer"}, {"size", 1}, {"bits", 8}}), false));
}

size_t Layout::add_handle() { return append({{"kind", "handle"}, {"size", sizeof(void*)}}); }

size_t Layout::add_handle_pointer(const DebugEntry& declared) {
  return append(pointer(declared.peeled(), add_handle(), false));
}

size_t Layout::add_pointer(const DebugEntry& type, bool single) {
  const size_t item = add(type.type());
  return append(pointer(type, item, single));
}

size_t Layout::add_array(const DebugEntry& type) {
  if (type.has(DW_AT_GNU_vector)) fail("a vector type");
  size_t place = add(type.type());
  const std::vector<DebugEntry> dimensions = type.children(DW_TAG_subrange_type);
  for (size_t i = dimensions.size(); i-- > 0;) {
    const auto last = dimensions[i].number(DW_AT_upper_bound);
    const uint64_t count = last ? *last + 1 : dimensions[i].number(DW_AT_count).value_or(0);
    if (count == 0) fail("an array of unknown length");
    place = append(
        {{"kind", "array"}, {"size", count * types[place]["size"].integer()}, {"item", place}, {"count", count}});
  }
  return place;
}

Record Layout::fields_of(const DebugEntry& type, uint64_t start) {
  const std::vector<DebugEntry> members = type.children(DW_TAG_member);
  const bool may_hold_length =
      std::ranges::any_of(members, [](const DebugEntry& one) { return is_integer(one.type()); });
  Record fields;
  for (const DebugEntry& member : members) {
    const DebugEntry held = member.type().peeled();
    const uint64_t offset = start + offset_of(member);
    if (member.name().empty() && held.is(DW_TAG_structure_type)) {
      for (Member& field : fields_of(held, offset)) fields.push_back(std::move(field));
      continue;
    }
    // To show only the first struct of an array would hide differences in the others.
    const DebugEntry target = held.is(DW_TAG_pointer_type) ? held.type().peeled() : DebugEntry();
    const bool single = target.is(DW_TAG_structure_type) && (!may_hold_length || target.identity() == type.identity());
    size_t place = single ? add_pointer(held, true) : add(held);
    if (const auto bits = member.number(DW_AT_bit_size)) {
      Record narrowed = types[place].record();
      set(narrowed, "bits", *bits);
      set(narrowed, "shift", offset % 8);
      if (*find(narrowed, "kind") == "character") set(narrowed, "kind", "integer");
      place = append(std::move(narrowed));
    }
    if (!member.name().empty()) fields.push_back({member.name(), Record{{"type", place}, {"offset", offset / 8}}});
  }
  return fields;
}

}  // namespace understudy::c
