// What a pointer argument of an external or a callback leads to. The parts that the external writes are its outputs:
// they belong to its answer, and what they held before, which may be rubbish, is not compared.
#pragma once

#include "types.h"

typedef struct {
  char* start;  // NULL if the argument is null, or no pointer
  const Type* item;
  size_t count;
  bool sized, writable;
} Pointee;

// `length` is the object of the argument that counts its items, or NULL.
Pointee pointee_of(const char* object, const Type* type, const char* length, const Type* length_type);
char* copy_of(const Pointee* pointee);

// Whether it has outputs. They are added to `known`, as a later call may write what happens to be there already.
bool find_outputs(const Pointee* pointee, const char* before, bool** known);
void append_outputs(Text* out, const Pointee* pointee, const char* before, const bool* known);

// `outputs` is what an answer has for it, or a null value.
void append_inputs(Text* out, const Pointee* pointee, const Json* outputs);
void write_outputs(const Pointee* pointee, const Json* outputs, Text* problem);
