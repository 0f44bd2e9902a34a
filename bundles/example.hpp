// A call, what it was seen to do, and the unit of replay: one stateless call, or one whole trace of calls. An example
// is stored as one line of canonical JSON; docs/bundle.md gives its members.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

constexpr std::string_view kNew = "$new";
constexpr std::string_view kDrop = "$drop";

struct Call {
  std::string subject, op;
  std::optional<int64_t> on;
  List args;
  Record kwargs;
  List answers;
  std::optional<int64_t> take;
  List binds;
  Record reads;

  // "Words.split".
  std::string name() const { return subject + "." + op; }
};

// Those of `return`, `error`, `changed`, `calls`, `stdout`, `stderr` and `state` that were seen; or `crash` or `hang`.
using Observation = Record;

struct Step {
  Call call;
  Observation seen;
  std::vector<std::string> noise;  // paths that the legacy itself does not reproduce
};

struct Example {
  std::vector<Step> steps;
  bool trace = false;
  std::string from;
};

// Takes the members of a request, a reply, or both, out of `members`. Throws an Error if one has the wrong type.
Call take_call(Record& members);
Observation take_observation(Record& members);

// Appends a request's members, without `id` and braces.
void write_call(std::string& out, const Call& call, void (*write)(std::string&, const Value&));
// The same without `reads`, which an id leaves out: the clock moves on between two recordings of one call.
void write_identity(std::string& out, const Call& call, void (*write)(std::string&, const Value&));
// The input as a report shows it: the call, or the trace up to and with step `last`.
Value shown_input(const Example& example, size_t last);

// Without a newline.
void write_example(std::string& out, const Example& example);
Example parse_example(std::string_view line);

// The same, as pieces of its line.
struct StepText {
  std::string_view subject, op;              // as JSON strings, with their quotes
  std::string_view input;                    // the members of the request
  std::string_view output;                   // the members of the reply
  std::string_view on, binds, reads, noise;  // their values, or empty
  bool has_effects = false;                  // it has `changed` or `calls`
  bool positional = true;                    // it has neither `kwargs` nor `answers`
};

struct ExampleText {
  std::string_view id, from;
  std::vector<StepText> steps;
  bool trace = false;

  // Throws an Error if `line` is not as write_example writes.
  void scan(std::string_view line);
};

}  // namespace understudy
