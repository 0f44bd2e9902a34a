// A call's own calls to callbacks and externals. The glue's stubs bring each here, where it is noted, and then answered
// from the request or, by a live server, made for real.
#pragma once

#include "json.h"

// What the program may link to. The shim's other names stay hidden from it.
#define EXPORTED __attribute__((visibility("default")))

// Whether an external's own code is running, whose calls, reads and printing are not the program's.
extern _Thread_local bool inside_external;

void read_outcalls(const Json* descriptions);
// From now on, the stub at that place among them stands for the callback with this number.
void bind_callback(size_t place, const char* number);

void begin_outcalls(const Json* request);
// Appends `,"calls":…` and `,"answers":…`. Gives the reason why an answer could not be used, or NULL.
const char* end_outcalls(Text* reply);
