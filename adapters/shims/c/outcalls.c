#include "outcalls.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "call.h"
#include "pointees.h"
#include "streams.h"
#include "values.h"

typedef struct {
  Function signature;
  bool is_callback;
  const char* to;     // an external's name, or a callback's number
  const char* names;  // its member of `parameters`, if it has one
  bool** outputs;     // for each parameter, which of its parts the external has ever written
} Outcall;

_Thread_local bool inside_external;
static pthread_mutex_t noting = PTHREAD_MUTEX_INITIALIZER;
static Outcall* outcalls;
static bool in_call, any_real;
static const Json* given_answers;
static bool* used_answers;
static Text calls_made, answers_made, names_used, unusable;

void read_outcalls(const Json* descriptions) {
  Outcall* outcall = outcalls = allocate(descriptions->size * sizeof *outcalls);
  for (const Json* given = descriptions->first; given; given = given->next, ++outcall) {
    outcall->signature = read_function(given);
    outcall->is_callback = json_member(given, "to")->kind == JSON_NULL;
    outcall->to = outcall->is_callback ? NULL : json_member(given, "to")->text;
    outcall->names = json_member(given, "names")->kind == JSON_NULL ? NULL : json_member(given, "names")->text;
    outcall->outputs = allocate(outcall->signature.parameters->size * sizeof *outcall->outputs);
  }
}

void bind_callback(size_t place, const char* number) {
  free((char*)outcalls[place].to);
  outcalls[place].to = strdup(number);
}

void begin_outcalls(const Json* request) {
  given_answers = json_member(request, "answers");
  if (given_answers->size > 0) used_answers = allocate(given_answers->size);
  calls_made.size = answers_made.size = names_used.size = unusable.size = 0;
  any_real = false;
  in_call = true;
}

const char* end_outcalls(Text* reply) {
  pthread_mutex_lock(&noting);
  in_call = false;
  if (given_answers->size > 0) free(used_answers);
  if (calls_made.size > 0) append_format(reply, ",\"calls\":[%s]", calls_made.bytes + 1);
  if (names_used.size > 0) append_format(reply, ",\"parameters\":{%s}", names_used.bytes + 1);
  if (any_real) append_format(reply, ",\"answers\":[%s]", answers_made.bytes + 1);
  pthread_mutex_unlock(&noting);
  return unusable.size > 0 ? unusable.bytes : NULL;
}

static void open_entry(Text* out, const Outcall* outcall) {
  append(out, ",{\"to\":");
  if (outcall->is_callback) {
    append(out, outcall->to);
  } else {
    append_string(out, outcall->to, strlen(outcall->to));
  }
}

static Pointee pointee_at(const Outcall* outcall, char** objects, size_t number) {
  const Function* signature = &outcall->signature;
  const Json* parameter = json_item(signature->parameters, number);
  const bool has_length = json_member(parameter, "length")->kind != JSON_NULL;
  const size_t length = json_count(parameter, "length");
  return pointee_of(objects[number], parameter_type(signature, number), has_length ? objects[length] : NULL,
                    parameter_type(signature, length));
}

static void note_call(const Outcall* outcall, char** objects, const Json* answer) {
  if (outcall->names && (names_used.size == 0 || !strstr(names_used.bytes, outcall->names)))
    append_format(&names_used, ",%s", outcall->names);
  open_entry(&calls_made, outcall);
  append(&calls_made, ",\"args\":[");
  for (size_t i = 0; i < outcall->signature.parameters->size; ++i) {
    char key[24];
    snprintf(key, sizeof key, "%zu", i);
    const Pointee pointee = pointee_at(outcall, objects, i);
    const Json* written = json_member(json_member(answer, "changed"), key);
    if (i > 0) append(&calls_made, ",");
    if (!pointee.start) {
      encode_result(&calls_made, objects[i], parameter_type(&outcall->signature, i));
    } else {
      append_inputs(&calls_made, &pointee, written);
    }
  }
  append(&calls_made, "]}");
}

// Gives the result and the outputs what the answer has for them.
static void deliver(const Outcall* outcall, char** objects, char* result, const Json* answer) {
  const Function* signature = &outcall->signature;
  Text problem = {0};
  if (json_member(answer, "error")->kind != JSON_NULL) append(&problem, "it is an error, which C cannot raise");
  if (signature->result && problem.size == 0) {
    decode(result, signature->result, json_member(answer, "return"),
           &(Argument){.problem = &problem, .is_answer = true});
  }
  for (const Json* written = json_member(answer, "changed")->first; written; written = written->next) {
    const size_t number = strtoul(written->key, NULL, 10);
    const Pointee pointee = number < signature->parameters->size ? pointee_at(outcall, objects, number) : (Pointee){0};
    if (pointee.start && pointee.writable) write_outputs(&pointee, written, &problem);
  }
  if (problem.size > 0 && unusable.size == 0) {
    append_format(&unusable, "the answer of %s%s cannot be used: %s", outcall->is_callback ? "callback " : "",
                  outcall->to, problem.bytes);
  }
  free(problem.bytes);
}

// Gives the answer that it used, or NULL once they have run out.
static const Json* answer_from_request(const Outcall* outcall, char** objects, char* result) {
  const Json* answer = given_answers->first;
  size_t place = 0;
  while (answer && (used_answers[place] || strcmp(json_member(answer, "to")->text, outcall->to) != 0)) {
    answer = answer->next;
    ++place;
  }
  note_call(outcall, objects, answer ? answer : &(Json){0});
  if (!answer) return NULL;
  used_answers[place] = true;
  append(&answers_made, ",");
  append_bytes(&answers_made, answer->source, answer->source_size);
  deliver(outcall, objects, result, answer);
  return answer;
}

static void run_real(Glue* real, char** objects, char* result) {
  const PrintMarks marks = mark_printed();
  inside_external = true;
  real(objects, result);
  const int error = errno;
  inside_external = false;
  discard_printed(marks);
  errno = error;
}

// Only now is it known which parts of the arguments were outputs.
static void note_real(Outcall* outcall, char** objects, char** before, const char* result, int error) {
  const size_t start = answers_made.size + 1;
  open_entry(&answers_made, outcall);
  append(&answers_made, ",\"return\":");
  if (outcall->signature.result) {
    encode_result(&answers_made, result, outcall->signature.result);
  } else {
    append(&answers_made, "null");
  }
  bool any = false;
  for (size_t i = 0; i < outcall->signature.parameters->size; ++i) {
    const Pointee pointee = pointee_at(outcall, objects, i);
    if (!before[i] || !find_outputs(&pointee, before[i], &outcall->outputs[i])) continue;
    append_format(&answers_made, "%s\"%zu\":", any ? "," : ",\"changed\":{", i);
    append_outputs(&answers_made, &pointee, before[i], outcall->outputs[i]);
    any = true;
  }
  if (any) append(&answers_made, "}");
  if (error != 0) append_format(&answers_made, ",\"errno\":%d", error);
  append(&answers_made, "}");
  Json* answer = json_read(&(const char*){answers_made.bytes + start});
  note_call(outcall, objects, answer);
  json_free(answer);
  any_real = true;
}

static void forward(Outcall* outcall, char** objects, char* result, Glue* real) {
  const size_t count = outcall->signature.parameters->size;
  char** before = allocate(count * sizeof *before);
  for (size_t i = 0; i < count; ++i) {
    const Pointee pointee = pointee_at(outcall, objects, i);
    if (pointee.start && pointee.writable) before[i] = copy_of(&pointee);
  }
  const int outer = errno;
  errno = 0;
  run_real(real, objects, result);
  const int error = errno;
  pthread_mutex_lock(&noting);
  const locale_t theirs = uselocale(plain_locale);
  note_real(outcall, objects, before, result, error);
  uselocale(theirs);
  pthread_mutex_unlock(&noting);
  for (size_t i = 0; i < count; ++i) free(before[i]);
  free(before);
  errno = error != 0 ? error : outer;
}

// `result` is zeroed. Only a live server's externals have a `real`.
EXPORTED void understudy_outcall(int place, char** objects, char* result, Glue* real) {
  if (real && (inside_external || !in_call)) {
    real(objects, result);
  } else if (real) {
    forward(&outcalls[place], objects, result, real);
  } else {
    int error = errno;
    pthread_mutex_lock(&noting);
    const locale_t theirs = uselocale(plain_locale);
    const Json* answer = in_call ? answer_from_request(&outcalls[place], objects, result) : NULL;
    if (answer && json_count(answer, "errno") != 0) error = (int)json_count(answer, "errno");
    uselocale(theirs);
    pthread_mutex_unlock(&noting);
    errno = error;
  }
}
