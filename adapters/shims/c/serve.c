// Serves a C program. Its arguments are the program as a shared library, and the plan that adapters/c/ wrote for it.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "blocks.h"
#include "call.h"
#include "outcalls.h"
#include "reads.h"
#include "streams.h"

enum { kMostDelayMs = 50 };

static const Json* plan;
static Function* functions;
static const char* load_error;

static const Json* read_plan(const char* path) {
  char* line = NULL;
  FILE* file = fopen(path, "r");
  if (!file || getline(&line, &(size_t){0}, file) < 0) {
    perror(path);
    exit(1);
  }
  fclose(file);
  const Json* read = json_read(&(const char*){line});
  free(line);
  return read;
}

// A library keeps the program's names apart from the shim's: it may well have a `main`, or a `read` of its own.
static void load(const char* path) {
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    load_error = dlerror();
    if (strncmp(load_error, path, strlen(path)) == 0) load_error += strlen(path) + strlen(": ");
    return;
  }
  const Json* described = json_member(plan, "functions");
  Function* function = functions = allocate(described->size * sizeof *functions);
  for (const Json* given = described->first; given; given = given->next, ++function) {
    *function = read_function(given);
    function->glue = (Glue*)dlsym(library, json_member(given, "glue")->text);
  }
}

static void append_hello(Text* reply) {
  if (!load_error) {
    append_format(reply, "\"return\":%s", json_member(plan, "hello")->text);
    return;
  }
  Text message = {0};
  append_format(&message, "%s; add its source file to `require:`, or its library to `runtime:`", load_error);
  append_error(reply, "LoadError", message.bytes);
  free(message.bytes);
}

static void append_state(Text* reply, const Json* members) {
  for (const Json* member = members->first; member; member = member->next) {
    append(reply, member == members->first ? ",\"self\":{" : ",");
    append_string(reply, member->key, strlen(member->key));
    append(reply, ":");
    append_reading(reply, &functions[json_count(members, member->key)]);
    if (!member->next) append(reply, "}");
  }
}

static void append_observed(Text* reply, const Function* function, const Json* request) {
  const size_t start = reply->size;
  begin_reads(request);
  begin_outcalls(request);
  append_call(reply, function, json_member(request, "args"));
  end_reads(reply);
  const char* problem = end_outcalls(reply);
  if (!problem) return;
  reply->size = start;
  append_error(reply, "BadCall", problem);
  append(reply, ",\"refused\":true");
}

static void answer(Text* reply, const Json* request) {
  const char* name = json_member(request, "op")->text;
  const Json* subject = json_member(json_member(plan, "subjects"), json_member(request, "subject")->text);
  const Json* operations = json_member(subject, "operations");
  append_format(reply, "{\"id\":%s,", json_member(request, "id")->text);
  if (json_member(operations, name)->kind != JSON_NULL) {
    append_observed(reply, &functions[json_count(operations, name)], request);
    append_state(reply, json_member(subject, "state"));
    release_blocks(json_count(subject, "stateful"));
  } else if (strcmp(name, "$hello") == 0) {
    append_hello(reply);
  } else {
    append_error(reply, "BadCall", "there is no such operation");
  }
  append_printed(reply);
  append(reply, "}\n");
}

static long long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

int main(int count, char** words) {
  if (count != 3) return 2;
  plan = read_plan(words[2]);
  take_over_streams();
  catch_faults();
  read_outcalls(json_member(plan, "outcalls"));
  load(words[1]);
  static Text input, output;
  for (size_t searched = 0; receive(&input); searched = input.size) {
    char* line = input.bytes;
    long long sent = now_ms();
    for (char* end = line + searched; (end = strchr(end, '\n')); line = ++end) {
      Json* request = json_read(&(const char*){line});
      answer(&output, request);
      json_free(request);
      if (now_ms() - sent < kMostDelayMs) continue;
      send_replies(&output);
      sent = now_ms();
    }
    send_replies(&output);
    input.size -= line - input.bytes;
    memmove(input.bytes, line, input.size);
  }
  return 0;
}
