#include "pointees.h"

#include <stdlib.h>
#include <string.h>

#include "values.h"

static bool is_text(const Pointee* pointee) { return pointee->item->kind == CHARACTER; }
static bool is_buffer(const Pointee* pointee) {
  return is_text(pointee) || (pointee->sized && pointee->item->size == 1 && pointee->item->kind == INTEGER);
}
static bool is_one_struct(const Pointee* pointee) { return !pointee->sized && pointee->item->kind == STRUCT; }
// As in `int get_rate(double* rate)`.
static bool is_output_only(const Pointee* pointee) {
  return pointee->writable && !pointee->sized && !is_text(pointee) && !is_one_struct(pointee);
}

static size_t size_of(const Pointee* pointee) { return pointee->count * pointee->item->size; }

static Type whole_type(const Pointee* pointee) {
  const Type array = {.kind = ARRAY, .size = size_of(pointee), .item = pointee->item, .count = pointee->count};
  return pointee->sized ? array : *pointee->item;
}

Pointee pointee_of(const char* object, const Type* type, const char* length, const Type* length_type) {
  Pointee pointee = {.item = type->item, .count = 1, .sized = length != NULL, .writable = type->writable};
  if (type->kind == POINTER) memcpy(&pointee.start, object, sizeof pointee.start);
  if (length) {
    pointee.count = 0;
    const bool negative = length_type->is_signed && length[length_type->size - 1] & 0x80;
    if (!negative) memcpy(&pointee.count, length, length_type->size);
  } else if (pointee.start && is_text(&pointee)) {
    pointee.count = strlen(pointee.start) + 1;
  }
  return pointee;
}

char* copy_of(const Pointee* pointee) {
  return memcpy(allocate(size_of(pointee) + 1), pointee->start, size_of(pointee));
}

// Copies a field, which may be some bits of a byte, if `to` is given. Says whether the two differed.
static bool carry_field(const Field* field, const char* from, const char* other, char* to) {
  const size_t width = field->type->kind <= CHARACTER ? field->type->bits : 8 * field->type->size;
  bool differed = false;
  for (size_t at = 8 * field->offset + field->type->shift, end = at + width; at < end; ++at) {
    const int flipped = (from[at / 8] ^ other[at / 8]) & 1 << at % 8;
    if (to) to[at / 8] ^= flipped;
    differed = differed || flipped;
  }
  return differed;
}

bool find_outputs(const Pointee* pointee, const char* before, bool** known) {
  const size_t parts = is_one_struct(pointee) ? pointee->item->count : 1;
  if (!*known) *known = allocate(parts);
  bool any = false;
  for (size_t i = 0; i < parts; ++i) {
    if (is_one_struct(pointee)) {
      (*known)[i] |= carry_field(&pointee->item->fields[i], before, pointee->start, NULL);
    } else if (is_text(pointee) && !pointee->sized) {
      (*known)[i] |= strcmp(before, pointee->start) != 0;
    } else {
      (*known)[i] |= is_output_only(pointee) || memcmp(before, pointee->start, size_of(pointee)) != 0;
    }
    any = any || (*known)[i];
  }
  return any;
}

// With `known`, the fields that it marks; else those that `outputs` lacks.
static void append_fields(Text* out, const Pointee* pointee, const bool* known, const Json* outputs) {
  const char* opening = "{";
  for (size_t i = 0; i < pointee->item->count; ++i) {
    const Field* field = &pointee->item->fields[i];
    if (known ? !known[i] : json_member(outputs, field->name)->key != NULL) continue;
    append_format(out, "%s\"%s\":", opening, field->name);
    encode(out, pointee->start + field->offset, field->type);
    opening = ",";
  }
  append(out, *opening == '{' ? "{}" : "}");
}

static void append_whole(Text* out, const Pointee* pointee) {
  const Type type = whole_type(pointee);
  if (is_buffer(pointee)) {
    append_string(out, pointee->start, pointee->count - !pointee->sized);
  } else {
    encode(out, pointee->start, &type);
  }
}

void append_outputs(Text* out, const Pointee* pointee, const char* before, const bool* known) {
  if (is_one_struct(pointee)) {
    append_fields(out, pointee, known, NULL);
  } else if (is_text(pointee)) {
    // Up to its NUL, and whatever was written past that.
    size_t size = pointee->count;
    const size_t text = strnlen(pointee->start, size);
    while (pointee->sized && size > text + 1 && pointee->start[size - 1] == before[size - 1]) --size;
    append_string(out, pointee->start, size);
  } else {
    append_whole(out, pointee);
  }
}

void append_inputs(Text* out, const Pointee* pointee, const Json* outputs) {
  if (is_one_struct(pointee)) {
    append_fields(out, pointee, NULL, outputs);
  } else if (outputs->key || is_output_only(pointee)) {
    append(out, "null");
  } else {
    append_whole(out, pointee);
  }
}

void write_outputs(const Pointee* pointee, const Json* outputs, Text* problem) {
  if (is_buffer(pointee) && outputs->kind == JSON_STRING) {
    const bool is_cut = pointee->sized && outputs->size > pointee->count;
    memcpy(pointee->start, outputs->text, is_cut ? pointee->count : outputs->size);
    return;
  }
  const Type type = whole_type(pointee);
  char* made = allocate(type.size);
  const bool fits = decode(made, &type, outputs, &(Argument){.problem = problem, .is_answer = true});
  if (fits && !is_one_struct(pointee)) memcpy(pointee->start, made, type.size);
  for (size_t i = 0; fits && is_one_struct(pointee) && i < type.count; ++i) {
    const Field* field = &type.fields[i];
    if (json_member(outputs, field->name)->key) carry_field(field, made, pointee->start, pointee->start);
  }
  free(made);
}
