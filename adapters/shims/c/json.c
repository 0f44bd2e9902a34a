#include "json.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char kBase64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void* allocate(size_t size) {
  void* memory = calloc(1, size > 0 ? size : 1);
  if (!memory) abort();
  return memory;
}

static void reserve(Text* text, size_t more) {
  if (text->size + more < text->room) return;
  text->room = 2 * (text->size + more) + 16;
  char* moved = realloc(text->bytes, text->room);
  if (!moved) abort();
  text->bytes = moved;
}

void append_bytes(Text* text, const char* bytes, size_t size) {
  reserve(text, size);
  memcpy(text->bytes + text->size, bytes, size);
  text->bytes[text->size += size] = '\0';
}

void append(Text* text, const char* bytes) { append_bytes(text, bytes, strlen(bytes)); }

static void append_byte(Text* text, unsigned byte) { append_bytes(text, &(char){(char)byte}, 1); }

void append_format(Text* text, const char* format, ...) {
  for (size_t size = 32;;) {
    reserve(text, size);
    va_list args;
    va_start(args, format);
    size = vsnprintf(text->bytes + text->size, text->room - text->size, format, args);
    va_end(args);
    if (text->size + size >= text->room) continue;
    text->size += size;
    return;
  }
}

static bool is_utf8(const unsigned char* at, const unsigned char* end) {
  while (at < end) {
    const unsigned first = *at++;
    if (first < 0x80) continue;
    if (first < 0xC2 || first > 0xF4) return false;
    unsigned low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    for (int more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3; more > 0; --more, ++at, low = 0x80, high = 0xBF) {
      if (at == end || *at < low || *at > high) return false;
    }
  }
  return true;
}

static void append_base64(Text* text, const unsigned char* bytes, size_t size) {
  for (size_t i = 0; i < size; i += 3) {
    const unsigned bits = bytes[i] << 16 | (i + 1 < size ? bytes[i + 1] << 8 : 0) | (i + 2 < size ? bytes[i + 2] : 0);
    for (size_t k = 0; k < 4; ++k) append_byte(text, i + k <= size ? kBase64[bits >> (18 - 6 * k) & 63] : '=');
  }
}

static void decode_base64(Json* string) {
  unsigned bits = 0, held = 0;
  string->size = 0;
  for (const char* digit = string->text; *digit && *digit != '='; ++digit) {
    bits = bits << 6 | (unsigned)(strchr(kBase64, *digit) - kBase64);
    if ((held += 6) >= 8) string->text[string->size++] = (char)(bits >> (held -= 8));
  }
  string->text[string->size] = '\0';
}

void append_string(Text* text, const char* bytes, size_t size) {
  const unsigned char* start = (const unsigned char*)bytes;
  if (!is_utf8(start, start + size)) {
    append(text, "{\"$bytes\":\"");
    append_base64(text, start, size);
    append(text, "\"}");
    return;
  }
  append(text, "\"");
  size_t done = 0;
  for (size_t i = 0; i < size; ++i) {
    if (start[i] >= ' ' && start[i] != '"' && start[i] != '\\') continue;
    append_bytes(text, bytes + done, i - done);
    append_format(text, "\\u%04x", start[i]);
    done = i + 1;
  }
  append_bytes(text, bytes + done, size - done);
  append(text, "\"");
}

static void read_escape(Text* text, const char** in) {
  static const char letters[] = "bfnrt";
  const char letter = *(*in)++;
  const char* named = strchr(letters, letter);
  unsigned point = named ? "\b\f\n\r\t"[named - letters] : letter;
  if (letter == 'u') {
    char digits[5] = "";
    point = strtoul(memcpy(digits, *in, 4), NULL, 16);
    *in += 4;
  }
  if (point >= 0x800) append_byte(text, 0xE0 | point >> 12);
  if (point >= 0x80) append_byte(text, point >= 0x800 ? 0x80 | (point >> 6 & 63) : 0xC0 | point >> 6);
  append_byte(text, point >= 0x80 ? 0x80 | (point & 63) : point);
}

static Text read_until(const char** in, const char* stops, Text text) {
  const size_t size = strcspn(*in, stops);
  append_bytes(&text, *in, size);
  *in += size;
  return text;
}

static Text read_string(const char** in) {
  Text text = {0};
  for (++*in; text = read_until(in, "\"\\", text), *(*in)++ == '\\';) read_escape(&text, in);
  return text;
}

// The payload of a tag that C has a type for. Any other stays a record.
static Json* untagged(Json* record) {
  static const struct {
    const char* tag;
    JsonKind kind;
  } tags[] = {{"$int", JSON_INT}, {"$float", JSON_FLOAT}, {"$decimal", JSON_DECIMAL}, {"$bytes", JSON_STRING}};
  Json* payload = record->first;
  for (size_t i = 0; record->size == 1 && i < sizeof tags / sizeof *tags; ++i) {
    if (strcmp(payload->key, tags[i].tag) != 0) continue;
    payload->kind = tags[i].kind;
    if (payload->kind == JSON_STRING) decode_base64(payload);
    free(payload->key);
    payload->key = NULL;
    free(record);
    return payload;
  }
  return record;
}

Json* json_read(const char** in) {
  Json* value = allocate(sizeof *value);
  const char first = **in;
  if (first == '[' || first == '{') {
    value->kind = first == '[' ? JSON_LIST : JSON_RECORD;
    value->source = *in;
    Json** last = &value->first;
    for (++*in; **in != ']' && **in != '}'; *in += **in == ',', last = &(*last)->next, ++value->size) {
      char* key = first == '{' ? read_string(in).bytes : NULL;
      *in += key != NULL;
      *last = json_read(in);
      (*last)->key = key;
    }
    value->source_size = ++*in - value->source;
    return first == '{' ? untagged(value) : value;
  }
  const Text text = first == '"' ? read_string(in) : read_until(in, ",]}", (Text){0});
  *value = (Json){.kind = JSON_STRING, .text = text.bytes, .size = text.size};
  if (first == 't' || first == 'f') {
    value->kind = JSON_BOOL;
    memcpy(value->text, first == 't' ? "1" : "0", 2);
  } else if (first != '"') {
    value->kind = first == 'n' ? JSON_NULL : strpbrk(text.bytes, ".eE") ? JSON_FLOAT : JSON_INT;
  }
  return value;
}

void json_free(Json* value) {
  while (value) {
    Json* next = value->next;
    json_free(value->first);
    free(value->key);
    free(value->text);
    free(value);
    value = next;
  }
}

const Json* json_member(const Json* record, const char* key) {
  static const Json none = {.text = ""};
  for (const Json* member = record->first; member; member = member->next) {
    if (member->key && strcmp(member->key, key) == 0) return member;
  }
  return &none;
}

const Json* json_item(const Json* list, size_t index) {
  const Json* item = list->first;
  while (index-- > 0) item = item->next;
  return item;
}

size_t json_count(const Json* record, const char* key) { return strtoull(json_member(record, key)->text, NULL, 10); }
