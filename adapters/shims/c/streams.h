// Keeps the protocol on private descriptors, and catches what the program prints on the standard ones.
#pragma once

#include "json.h"

// Call this before the program loads.
void take_over_streams(void);

// Appends what has come, waiting for some. False at the end of the input.
bool receive(Text* input);
// Sends the text, and empties it.
void send_replies(Text* output);

// Appends `,"stdout":…` and `,"stderr":…` for what was printed since the last time.
void append_printed(Text* reply);
typedef struct {
  long output, errors;
} PrintMarks;

PrintMarks mark_printed(void);
// Forgets what was printed since the marks.
void discard_printed(PrintMarks marks);
// Passes on the end of what the current call wrote to stderr, as the process is about to die. Safe in a signal handler.
void pass_on_last_words(void);
