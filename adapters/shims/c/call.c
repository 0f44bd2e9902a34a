#include "call.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "outcalls.h"
#include "streams.h"
#include "values.h"

static sigjmp_buf way_out;
static _Thread_local volatile bool calling;
static const Block* volatile overrun;
static struct sigaction earlier[NSIG];
locale_t plain_locale;

static void on_fault(int number, siginfo_t* fault, void* context) {
  (void)context;
  if (number == SIGSEGV && calling && (overrun = block_overrun_at(fault->si_addr))) siglongjmp(way_out, 1);
  pass_on_last_words();
  sigaction(number, &earlier[number], NULL);
  // A real fault comes again by itself, with its address.
  if (fault->si_code <= 0) raise(number);
}

void catch_faults(void) {
  const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
  sigaction(SIGSEGV, &action, &earlier[SIGSEGV]);
  sigaction(SIGABRT, &action, &earlier[SIGABRT]);
  plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void append_error(Text* reply, const char* type, const char* message) {
  append_format(reply, "\"error\":{\"type\":\"%s\",\"message\":", type);
  append_string(reply, message, strlen(message));
  append(reply, "}");
}

// Gives the result's object, or NULL if the function ran past the end of an argument.
static char* run(const Function* function, char** objects) {
  char* volatile result = allocate(function->result ? function->result->size : 0);
  if (sigsetjmp(way_out, 0) == 0) {
    calling = true;
    function->glue(objects, result);
  } else {
    free(result);
    result = NULL;
  }
  calling = false;
  return result;
}

static void append_result(Text* reply, const Function* function, char* result) {
  const locale_t theirs = uselocale(plain_locale);
  if (function->result && result) {
    encode_result(reply, result, function->result);
  } else {
    append(reply, "null");
  }
  uselocale(theirs);
  free(result);
}

void append_reading(Text* reply, const Function* function) { append_result(reply, function, run(function, NULL)); }

Function read_function(const Json* description) {
  const Type* types = read_types(json_member(description, "types"));
  const bool returns = json_member(description, "result")->kind != JSON_NULL;
  return (Function){.types = types,
                    .parameters = json_member(description, "parameters"),
                    .result = returns ? types + json_count(description, "result") : NULL};
}

const Type* parameter_type(const Function* function, size_t number) {
  return function->types + json_count(json_item(function->parameters, number), "type");
}

// Fills `objects`, and says in `problem` if it cannot.
static void decode_all(char** objects, const Function* function, const Json* args, Text* problem) {
  const locale_t theirs = uselocale(plain_locale);
  for (size_t i = 0; i < args->size && problem->size == 0; ++i) {
    const Json* parameter = json_item(function->parameters, i);
    const bool has_length = json_member(parameter, "length")->kind != JSON_NULL;
    const Argument argument = {i, has_length ? json_item(args, json_count(parameter, "length")) : NULL, problem, false};
    const Type* type = parameter_type(function, i);
    decode(objects[i] = allocate(type->size), type, json_item(args, i), &argument);
    if (json_member(parameter, "stub")->kind == JSON_NULL || json_item(args, i)->kind == JSON_NULL) continue;
    const Json* number = json_member(json_item(args, i), "$callback");
    if (number->kind != JSON_INT) append_format(problem, "args[%zu]: only a callback fits a function pointer", i);
    bind_callback(json_count(parameter, "stub"), number->text);
  }
  uselocale(theirs);
}

// The argument's text, if a function could change it.
static Text observed(const char* object, const Type* type) {
  Text text = {0};
  if (type->kind != POINTER && type->kind != STRUCT) return text;
  const locale_t theirs = uselocale(plain_locale);
  encode(&text, object, type);
  uselocale(theirs);
  return text;
}

static void append_changes(Text* reply, const Function* function, char** objects, const Text* before) {
  bool any = false;
  for (size_t i = 0; i < function->parameters->size; ++i) {
    const Text after = observed(objects[i], parameter_type(function, i));
    if (after.bytes && strcmp(after.bytes, before[i].bytes) != 0) {
      append_format(reply, "%s\"%zu\":%s", any ? "," : ",\"changed\":{", i, after.bytes);
      any = true;
    }
    free(after.bytes);
  }
  if (any) append(reply, "}");
}

void append_call(Text* reply, const Function* function, const Json* args) {
  const size_t count = function->parameters->size;
  char** objects = allocate(count * sizeof *objects);
  Text *before = allocate(count * sizeof *before), problem = {0};
  if (args->size != count) append_format(&problem, "it takes %zu arguments, not %zu", count, args->size);
  decode_all(objects, function, args, &problem);
  for (size_t i = 0; i < count && problem.size == 0; ++i) before[i] = observed(objects[i], parameter_type(function, i));
  char* result = problem.size == 0 ? run(function, objects) : NULL;
  if (result) {
    append(reply, "\"return\":");
    append_result(reply, function, result);
    append_changes(reply, function, objects, before);
  } else if (problem.size > 0) {
    append_error(reply, "BadCall", problem.bytes);
  } else {
    append_format(&problem, "args[%zu]: the function went past its end", overrun->argument);
    append_error(reply, "OutOfBounds", problem.bytes);
  }
  for (size_t i = 0; i < count; ++i) {
    free(objects[i]);
    free(before[i].bytes);
  }
  free(objects);
  free(before);
  free(problem.bytes);
}
