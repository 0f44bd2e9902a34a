#include "types.h"

#include <string.h>

static TypeKind kind_named(const char* name) {
  static const char* const names[] = {"integer", "boolean", "character", "real", "array", "pointer", "struct"};
  TypeKind kind = INTEGER;
  while (kind < HANDLE && strcmp(names[kind], name) != 0) ++kind;
  return kind;
}

const Type* read_types(const Json* descriptions) {
  Type* types = allocate(descriptions->size * sizeof *types);
  Type* type = types;
  for (const Json* given = descriptions->first; given; given = given->next, ++type) {
    const Json* fields = json_member(given, "fields");
    *type = (Type){.kind = kind_named(json_member(given, "kind")->text),
                   .size = json_count(given, "size"),
                   .bits = json_count(given, "bits"),
                   .shift = json_count(given, "shift"),
                   .is_signed = json_count(given, "signed"),
                   .names = json_member(given, "names"),
                   .item = types + json_count(given, "item"),
                   .single = json_count(given, "single"),
                   .writable = json_count(given, "writable"),
                   .count = json_count(given, "count"),
                   .fields = allocate(fields->size * sizeof(Field))};
    for (const Json* field = fields->first; field; field = field->next) {
      type->fields[type->count++] = (Field){field->key, types + json_count(field, "type"), json_count(field, "offset")};
    }
  }
  return types;
}
