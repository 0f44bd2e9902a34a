// Makes C objects of a request's arguments, and refuses whatever would lose something on the way.
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "values.h"

// A length beyond this gives a text buffer no more room.
enum { kMostRoom = 1 << 20 };

// A place in an argument.
typedef struct Place {
  const Argument* argument;
  const struct Place* outer;
  const char* field;  // else it is item `index`
  size_t index;
} Place;

static bool fill(char* object, const Type* type, const Json* value, const Place* place);

static void append_place(Text* out, const Place* place) {
  if (place->outer) append_place(out, place->outer);
  if (!place->outer && place->argument->is_answer) {
    append(out, "answer");
  } else if (place->field) {
    append_format(out, ".%s", place->field);
  } else {
    append_format(out, place->outer ? "[%zu]" : "args[%zu]", place->index);
  }
}

// It names no typedef or parameter, so that two programs with the same types refuse in the same words.
static bool misfit(const Json* value, const Place* place, const char* wanted, size_t count) {
  Text* out = place->argument->problem;
  append_place(out, place);
  if (value->kind == JSON_STRING || value->kind == JSON_LIST) {
    append_format(out, value->kind == JSON_LIST ? ": a list of length %zu" : ": a string of length %zu", value->size);
  } else {
    append_format(out, ": %s", value->kind == JSON_RECORD ? "a record" : value->size ? value->text : "null");
  }
  append(out, " does not fit ");
  append_format(out, wanted, count);
  return false;
}

static bool fill_integer(char* object, const Type* type, const Json* value, const Place* place) {
  if (type->kind == CHARACTER && value->kind == JSON_STRING) {
    *object = value->text[0];
    return value->size == 1 || misfit(value, place, "a char", 0);
  }
  const Json* number = value->kind == JSON_STRING ? json_member(type->names, value->text) : value;
  const size_t bits = type->kind == BOOLEAN ? 1 : type->bits;
  bool fits = number->kind == JSON_INT || number->kind == JSON_BOOL;
  const bool negative = fits && number->text[0] == '-';
  errno = 0;
  const uint64_t size = fits ? strtoull(number->text + negative, NULL, 10) : 0;
  const uint64_t most = UINT64_MAX >> (64 - bits) >> type->is_signed;
  fits = fits && errno == 0 && (negative ? type->is_signed && size - 1 <= most : size <= most);
  if (!fits)
    return misfit(value, place, type->is_signed ? "a signed integer of %zu bits" : "an unsigned integer of %zu bits",
                  bits);
  const uint64_t pattern = negative ? -size : size;
  if (type->bits == 8 * type->size && type->shift == 0) {
    memcpy(object, &pattern, type->size);
    return true;
  }
  for (size_t bit = 0, at = type->shift; bit < type->bits; ++bit, ++at)
    object[at / 8] |= (pattern >> bit & 1) << at % 8;
  return true;
}

// A float is rounded to the type, as C rounds an argument. An integer must be held exactly.
static bool fill_real(char* object, const Type* type, const Json* value, const Place* place) {
  const bool wide = type->size > sizeof(double);
  bool fits = value->kind == JSON_FLOAT || value->kind == JSON_INT || (wide && value->kind == JSON_DECIMAL);
  long double number = !fits ? 0 : value->kind == JSON_FLOAT ? strtod(value->text, NULL) : strtold(value->text, NULL);
  const bool finite = isfinite(number) || value->kind != JSON_FLOAT;
  const float narrow = (float)number;
  const double usual = (double)number;
  memcpy(object, wide ? (void*)&number : type->size == sizeof usual ? (void*)&usual : (void*)&narrow, type->size);
  if (!wide) number = type->size == sizeof usual ? usual : narrow;
  if (value->kind == JSON_INT) {
    Text held = {0};
    append_format(&held, "%.0Lf", number);
    fits = strcmp(held.bytes, value->text) == 0;
    free(held.bytes);
  }
  return (fits && finite == !!isfinite(number)) || misfit(value, place, "a float of %zu bits", 8 * type->size);
}

static bool fill_items(char* start, const Type* item, const Json* list, const Place* place) {
  Place inner = {place->argument, place, NULL, 0};
  for (const Json* value = list->first; value; value = value->next, ++inner.index) {
    if (!fill(start + inner.index * item->size, item, value, &inner)) return false;
  }
  return true;
}

static bool holds_bytes(const Type* type) { return type->item->size == 1 && type->item->kind <= CHARACTER; }

static bool fill_array(char* object, const Type* type, const Json* value, const Place* place) {
  const bool is_text = type->item->kind == CHARACTER;
  if (value->kind == JSON_STRING && holds_bytes(type) &&
      (is_text ? value->size <= type->count : value->size == type->count)) {
    memcpy(object, value->text, value->size);
    return true;
  }
  if (value->kind != JSON_LIST || value->size != type->count)
    return misfit(value, place, "an array of %zu", type->count);
  return fill_items(object, type->item, value, place);
}

static char* memory_for(Block wanted, const Place* place) {
  return place->argument->is_answer ? allocate(wanted.size) : make_block(wanted, !place->outer)->start;
}

static bool fill_string(char* object, const Type* type, const Json* value, const Place* place) {
  const Json* length = place->outer ? NULL : place->argument->length;
  Block wanted = {.size = value->size + 1, .item = type->item, .shape = BYTES, .argument = place->argument->number};
  if (type->item->kind == CHARACTER) wanted.shape = length ? SIZED_STRING : C_STRING;
  if (wanted.shape == C_STRING && !place->outer && !type->writable && strlen(value->text) < value->size) {
    return misfit(value, place, "a C string, as it holds a NUL", 0);
  }
  if (wanted.shape == SIZED_STRING) {
    const size_t room = type->writable && length->kind == JSON_INT ? strtoull(length->text, NULL, 10) : 0;
    if (room > wanted.size && room <= kMostRoom) wanted.size = room;
    wanted.original = memcpy(allocate(wanted.size), value->text, value->size);
  }
  const char* start = memcpy(memory_for(wanted, place), value->text, value->size);
  memcpy(object, &start, sizeof start);
  return true;
}

static bool fill_pointer(char* object, const Type* type, const Json* value, const Place* place) {
  if (value->kind == JSON_NULL) return true;
  if (value->kind == JSON_STRING && holds_bytes(type)) return fill_string(object, type, value, place);
  const bool many = value->kind == JSON_LIST;
  const Block wanted = {.size = (many ? value->size : 1) * type->item->size,
                        .item = type->item,
                        .shape = many ? ITEMS : ONE_ITEM,
                        .argument = place->argument->number};
  char* start = memory_for(wanted, place);
  memcpy(object, &start, sizeof start);
  return many ? fill_items(start, type->item, value, place) : fill(start, type->item, value, place);
}

// Fields that are left out are zero, as in an initialiser.
static bool fill_struct(char* object, const Type* type, const Json* value, const Place* place) {
  if (value->kind != JSON_RECORD) return misfit(value, place, "a struct", 0);
  for (const Json* member = value->first; member; member = member->next) {
    const Place inner = {place->argument, place, member->key, 0};
    const Field *field = type->fields, *end = field + type->count;
    while (field < end && strcmp(field->name, member->key) != 0) ++field;
    if (field == end) return misfit(member, &inner, "a struct that has no such field", 0);
    if (!fill(object + field->offset, field->type, member, &inner)) return false;
  }
  return true;
}

static bool fill_handle(char* object, const Json* value, const Place* place) {
  if (value->kind == JSON_NULL) return true;
  static char nothing[1024];
  const char* start = place->argument->is_answer ? allocate(sizeof nothing) : nothing;
  memcpy(object, &start, sizeof start);
  return true;
}

static bool fill(char* object, const Type* type, const Json* value, const Place* place) {
  switch (type->kind) {
    case REAL: return fill_real(object, type, value, place);
    case ARRAY: return fill_array(object, type, value, place);
    case POINTER: return fill_pointer(object, type, value, place);
    case HANDLE: return fill_handle(object, value, place);
    case STRUCT: return fill_struct(object, type, value, place);
    default: return fill_integer(object, type, value, place);
  }
}

bool decode(char* object, const Type* type, const Json* value, const Argument* argument) {
  return fill(object, type, value, &(Place){argument, NULL, NULL, argument->number});
}
