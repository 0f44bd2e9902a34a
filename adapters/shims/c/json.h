// Tagged JSON: a tree to read a request from, and a growing text to write a reply into.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { JSON_NULL, JSON_BOOL, JSON_INT, JSON_FLOAT, JSON_DECIMAL, JSON_STRING, JSON_LIST, JSON_RECORD } JsonKind;

typedef struct Json {
  JsonKind kind;
  char* text;          // a string's bytes, or a number's spelling; a Boolean is "0" or "1"
  size_t size;         // of that text, or the number of items or members
  char* key;           // if it is a member
  const char* source;  // a list or record as it was read, while that text lasts
  size_t source_size;
  struct Json *first, *next;
} Json;

// Zeroed memory. Ends the process if there is none.
void* allocate(size_t size);

// Reads one value as understudy writes it, without spaces or escaped surrogates, and moves past it.
Json* json_read(const char** in);
void json_free(Json* value);
// A null value if there is no such member.
const Json* json_member(const Json* record, const char* key);
const Json* json_item(const Json* list, size_t index);
size_t json_count(const Json* record, const char* key);

typedef struct {
  char* bytes;
  size_t size, room;
} Text;

// Keeps a NUL after the text.
void append_bytes(Text* text, const char* bytes, size_t size);
void append(Text* text, const char* bytes);
__attribute__((format(printf, 2, 3))) void append_format(Text* text, const char* format, ...);
// A JSON string if the bytes are valid UTF-8, else $bytes.
void append_string(Text* text, const char* bytes, size_t size);
