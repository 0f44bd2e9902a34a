// Values of the protocol to and from C objects.
#pragma once

#include "types.h"

typedef struct {
  size_t number;
  const Json* length;  // the argument that may be the length of this one, or NULL
  Text* problem;       // gets the reason why it does not fit
  bool is_answer;      // so the program may keep or free what it points to
} Argument;

// Fills the zeroed `object`. False if the value does not fit the type.
bool decode(char* object, const Type* type, const Json* value, const Argument* argument);

// What an argument points to is written in the shape in which it was given.
void encode(Text* out, const char* object, const Type* type);
// A returned pointer leads to one string or struct, also if that is the first of an argument's.
void encode_result(Text* out, const char* object, const Type* type);
