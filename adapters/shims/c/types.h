// C types as the compiler laid them out, from the descriptions that adapters/c/signatures.cpp writes.
#pragma once

#include "json.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the C shim needs a little-endian machine"
#endif

// A handle is a pointer of which only counts whether it is null.
typedef enum { INTEGER, BOOLEAN, CHARACTER, REAL, ARRAY, POINTER, STRUCT, HANDLE } TypeKind;

typedef struct Field {
  const char* name;
  const struct Type* type;
  size_t offset;
} Field;

typedef struct Type {
  TypeKind kind;
  size_t size;
  size_t bits, shift;  // an integer's width, and where a bit-field starts in its first byte
  bool is_signed;
  const Json* names;        // an enum's
  const struct Type* item;  // of an array or a pointer
  bool single;              // a pointer that the program set leads to one item, and not to an array
  bool writable;            // a pointer's items are not const
  size_t count;             // of an array's items, or a struct's fields
  Field* fields;
} Type;

// They refer to each other by their places in the list.
const Type* read_types(const Json* descriptions);
