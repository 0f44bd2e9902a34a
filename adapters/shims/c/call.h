// Calls one function of the program, and writes what it did.
#pragma once

#include <locale.h>

#include "types.h"

// The generated glue: it takes a pointer to each argument, and one to where the result goes.
typedef void Glue(char** arguments, char* result);

typedef struct {
  Glue* glue;
  const Type* types;
  const Json* parameters;  // each has a `type`, and may have the number of its `length` parameter or its `stub`
  const Type* result;      // NULL for void
} Function;

// Numbers are read and written in this one, whatever locale the program sets.
extern locale_t plain_locale;

// Without its glue.
Function read_function(const Json* description);
const Type* parameter_type(const Function* function, size_t number);

void catch_faults(void);

// Appends `"return":…` or `"error":…`, and the changed arguments.
void append_call(Text* reply, const Function* function, const Json* args);
// Appends only the result of a function without parameters.
void append_reading(Text* reply, const Function* function);
void append_error(Text* reply, const char* type, const char* message);
