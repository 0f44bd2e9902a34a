// Answers a call's reads of the clock and of random sources from its request, and notes them. The linker sends the
// program's calls here; adapters/c/prepare.cpp lists the functions.
#pragma once

#include "json.h"

void begin_reads(const Json* request);
// Appends `,"reads":…` if the request left any unanswered.
void end_reads(Text* reply);
