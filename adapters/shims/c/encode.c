// Writes C objects as values. A pointer is followed only as far as its extent is known, and is otherwise opaque.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "blocks.h"
#include "values.h"

enum { kDeepest = 200 };

// The pointers that were followed to get here.
typedef struct Trail {
  const struct Trail* outer;
  const char* target;
  int depth;
} Trail;

static void write_object(Text* out, const char* object, const Type* type, const Trail* trail);

static void write_integer(Text* out, const char* object, const Type* type) {
  uint64_t pattern = 0;
  if (type->bits == 8 * type->size && type->shift == 0) {
    memcpy(&pattern, object, type->size);
  } else {
    for (size_t bit = 0, at = type->shift; bit < type->bits; ++bit, ++at) {
      pattern |= (uint64_t)(object[at / 8] >> at % 8 & 1) << bit;
    }
  }
  if (type->kind == BOOLEAN) {
    append(out, pattern ? "true" : "false");
  } else if (type->is_signed && pattern >> (type->bits - 1)) {
    append_format(out, "-%" PRIu64, -pattern & UINT64_MAX >> (64 - type->bits));
  } else {
    append_format(out, "%" PRIu64, pattern);
  }
}

static void write_real(Text* out, const char* object, const Type* type) {
  union {
    float narrow;
    double usual;
    long double wide;
  } held;
  memcpy(&held, object, type->size);
  const long double number = type->size == sizeof(float)    ? held.narrow
                             : type->size == sizeof(double) ? held.usual
                                                            : held.wide;
  if (!isfinite(number)) {
    append_format(out, "{\"$float\":\"%s\"}", isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
  } else if ((double)number == number) {
    append_format(out, "%.16e", (double)number);
  } else {
    // More digits than any long double has, of which %g drops the trailing zeros.
    append_format(out, "{\"$decimal\":\"%.12000Lg\"}", number);
  }
}

static void write_items(Text* out, const char* start, const Type* item, size_t count, const Trail* trail) {
  append(out, "[");
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) append(out, ",");
    write_object(out, start + i * item->size, item, trail);
  }
  append(out, "]");
}

// A buffer with a length may hold more than text, so it ends at its first NUL only if nothing was written past that.
static size_t string_size(const Block* block) {
  if (block->shape == BYTES) return block->size - (block->start[block->size - 1] == '\0');
  const size_t text = strnlen(block->start, block->size);
  if (block->shape == C_STRING || text == block->size) return text;
  if (memcmp(block->start + text + 1, block->original + text + 1, block->size - text - 1) == 0) return text;
  size_t size = block->size;
  while (size > text && block->start[size - 1] == '\0') --size;
  return size;
}

static void write_pointer(Text* out, const char* object, const Type* type, const Trail* trail, bool as_given) {
  Trail here = {trail, NULL, trail ? trail->depth + 1 : 1};
  memcpy(&here.target, object, sizeof here.target);
  const Block* block = block_at(here.target);
  bool endless = here.depth > kDeepest;
  for (; trail; trail = trail->outer) endless = endless || (trail->target == here.target && type->item->kind == STRUCT);
  as_given = as_given && block && block->start == here.target && block->item == type->item;
  if (!here.target) {
    append(out, "null");
  } else if (endless) {
    append(out, "{\"$opaque\":\"a cycle, or too long a chain\"}");
  } else if (as_given && block->shape == ITEMS) {
    write_items(out, here.target, type->item, block->size / type->item->size, &here);
  } else if (as_given && block->shape != ONE_ITEM) {
    append_string(out, here.target, string_size(block));
  } else if (!as_given && type->item->kind == CHARACTER) {
    append_string(out, here.target,
                  block ? strnlen(here.target, block->start + block->size - here.target) : strlen(here.target));
  } else if (as_given || type->single) {
    write_object(out, here.target, type->item, &here);
  } else {
    append(out, "{\"$opaque\":\"a pointer to an unknown number of items\"}");
  }
}

static void write_struct(Text* out, const char* object, const Type* type, const Trail* trail) {
  append(out, "{");
  for (const Field* field = type->fields; field < type->fields + type->count; ++field) {
    if (field > type->fields) append(out, ",");
    append_string(out, field->name, strlen(field->name));
    append(out, ":");
    write_object(out, object + field->offset, field->type, trail);
  }
  append(out, "}");
}

static void write_object(Text* out, const char* object, const Type* type, const Trail* trail) {
  switch (type->kind) {
    case CHARACTER: append_string(out, object, 1); break;
    case REAL: write_real(out, object, type); break;
    case POINTER: write_pointer(out, object, type, trail, true); break;
    case STRUCT: write_struct(out, object, type, trail); break;
    case HANDLE: append(out, memcmp(object, &(void*){NULL}, sizeof(void*)) == 0 ? "null" : "{}"); break;
    case ARRAY:
      if (type->item->kind == CHARACTER) {
        append_string(out, object, strnlen(object, type->count));
      } else {
        write_items(out, object, type->item, type->count, trail);
      }
      break;
    default: write_integer(out, object, type);
  }
}

void encode(Text* out, const char* object, const Type* type) { write_object(out, object, type, NULL); }

void encode_result(Text* out, const char* object, const Type* type) {
  if (type->kind == POINTER) {
    write_pointer(out, object, type, NULL, false);
  } else {
    encode(out, object, type);
  }
}
