#include "bundles/example.hpp"

#include <algorithm>
#include <array>

#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/json_scan.hpp"

namespace understudy {
namespace {

constexpr std::array<std::string_view, 12> kObserved = {"return", "error",     "changed",    "calls",
                                                        "stdout", "stderr",    "state",      "others",
                                                        "async",  "unawaited", "parameters", "asserted"};

Value& of_kind(Member& member, Kind kind, std::string_view what) {
  if (!member.value.is(kind)) fail("\"{}\" takes {}, not {}", member.key, what, type_name(member.value));
  return member.value;
}

// Returns whether `member` is one of a request's.
bool read_into(Call& call, Member& member) {
  const std::string_view key = member.key;
  if (key == "subject" || key == "op") {
    (key == "op" ? call.op : call.subject) = of_kind(member, Kind::String, "a name").string();
  } else if (key == "args" || key == "answers" || key == "binds") {
    (key == "args"    ? call.args
     : key == "binds" ? call.binds
                      : call.answers) = std::move(of_kind(member, Kind::List, "a list").list());
  } else if (key == "on" || key == "take") {
    (key == "on" ? call.on : call.take) = of_kind(member, Kind::Int, "a number").integer();
  } else if (key == "kwargs" || key == "reads") {
    (key == "reads" ? call.reads : call.kwargs) = std::move(of_kind(member, Kind::Record, "a record").record());
  } else {
    return false;
  }
  return true;
}

Step read_step(Record& members) {
  Step step{take_call(members), take_observation(members)};
  if (std::optional<Value> noise = take(members, "noise")) {
    for (const Value& path : noise->list()) step.noise.push_back(path.string());
  }
  return step;
}

Record shown_call(const Call& call) {
  Record members{{"args", call.args}};
  if (!call.kwargs.empty()) members.push_back({"kwargs", call.kwargs});
  if (!call.answers.empty()) members.push_back({"answers", call.answers});
  if (!call.reads.empty()) members.push_back({"reads", call.reads});
  return members;
}

void extend(std::string_view& span, std::string_view next) {
  span = span.empty() ? next : std::string_view(span.data(), next.data() + next.size());
}

void add_member(StepText& step, const MemberText& member) {
  const std::string_view key = member.key;
  if (key == "noise") {
    step.noise = member.value;
  } else if (!step.output.empty() || key == "return" || key == "error") {
    extend(step.output, member.whole);
    if (key == "changed" || key == "calls") step.has_effects = true;
  } else {
    extend(step.input, member.whole);
    if (key == "subject") step.subject = member.value;
    if (key == "op") step.op = member.value;
    if (key == "on") step.on = member.value;
    if (key == "binds") step.binds = member.value;
    if (key == "reads") step.reads = member.value;
    if (key == "kwargs" || key == "answers") step.positional = false;
  }
}

}  // namespace

Call take_call(Record& members) {
  Call call;
  std::erase_if(members, [&](Member& member) { return read_into(call, member); });
  return call;
}

Observation take_observation(Record& members) {
  Observation seen;
  for (const std::string_view key : kObserved) {
    if (members.empty()) break;
    std::optional<Value> value = take(members, key);
    const bool empty = !value || (key != "return" && key != "state" &&
                                  (value->is(Kind::Null) || *value == "" || *value == List() || *value == Record()));
    if (!empty) seen.push_back({std::string(key), std::move(*value)});
  }
  return seen;
}

void write_identity(std::string& out, const Call& call, void (*write)(std::string&, const Value&)) {
  const auto member = [&](std::string_view key, const Value& value) { write(out.append(key), value); };
  member(R"("subject":)", call.subject);
  member(R"(,"op":)", call.op);
  if (call.on) member(R"(,"on":)", *call.on);
  out += R"(,"args":[)";
  for (const Value& argument : call.args) member(&argument == call.args.data() ? "" : ",", argument);
  out += ']';
  if (!call.kwargs.empty()) member(R"(,"kwargs":)", call.kwargs);
  if (!call.answers.empty()) member(R"(,"answers":)", call.answers);
  if (call.take) member(R"(,"take":)", *call.take);
  if (!call.binds.empty()) member(R"(,"binds":)", call.binds);
}

void write_call(std::string& out, const Call& call, void (*write)(std::string&, const Value&)) {
  write_identity(out, call, write);
  if (!call.reads.empty()) write(out.append(R"(,"reads":)"), call.reads);
}

Value shown_input(const Example& example, size_t last) {
  if (!example.trace) return shown_call(example.steps[0].call);
  const Call& first = example.steps[0].call;
  const auto steps = example.steps.begin();
  const bool one_object =
      std::all_of(steps, steps + last + 1, [&](const Step& step) { return step.call.on == first.on; });
  const bool constructed = one_object && first.op == kNew && shown_call(first).size() == 1;
  List shown;
  for (size_t i = constructed ? 1 : 0; i <= last; ++i) {
    const Call& call = example.steps[i].call;
    Record members{{"op", call.op}};
    if (call.subject != example.steps[last].call.subject) members.push_back({"subject", call.subject});
    if (call.on && !one_object) members.push_back({"on", *call.on});
    for (Member& member : shown_call(call)) members.push_back(std::move(member));
    shown.emplace_back(std::move(members));
  }
  return constructed ? Record{{"new", first.args}, {"steps", shown}} : Record{{"steps", shown}};
}

void write_example(std::string& out, const Example& example) {
  const size_t id_at = out.append(R"({"id":")").size();
  out += R"(0000000000000000",)";
  if (example.trace) out += R"("steps":[)";
  uint64_t id = 0;
  for (const Step& step : example.steps) {
    if (example.trace) out += &step == example.steps.data() ? "{" : ",{";
    const size_t start = out.size();
    write_identity(out, step.call, write_json);
    id = hash_of(std::string_view(out).substr(start), id);
    if (!step.call.reads.empty()) write_member(out, "reads", step.call.reads);
    for (const auto& [key, value] : step.seen) write_member(out, key, value);
    if (!step.noise.empty()) write_member(out, "noise", Value::from_strings(step.noise));
    if (example.trace) out += '}';
  }
  if (example.trace) out += ']';
  write_member(out, "from", example.from);
  out += '}';
  out.replace(id_at, 16, to_hex(id));
}

Example parse_example(std::string_view line) try {
  Value parsed = parse_json(line);
  Example example{.from = parsed["from"].string()};
  if (Value* steps = find(parsed.record(), "steps")) {
    example.trace = true;
    for (Value& step : steps->list()) example.steps.push_back(read_step(step.record()));
  } else {
    example.steps.push_back(read_step(parsed.record()));
  }
  return example;
} catch (const std::bad_variant_access&) {
  fail("not an example: a member is missing or has the wrong type");
}

void ExampleText::scan(std::string_view line) {
  if (!line.starts_with('{') || !line.ends_with('}')) fail("not an example");
  steps.assign(1, {});
  trace = false;
  id = from = {};
  for (std::string_view members = inside(line); !members.empty();) {
    const MemberText member = take_member(members);
    if (member.key == "id") {
      id = inside(member.value);
    } else if (member.key == "from") {
      from = member.value;
    } else if (member.key != "steps") {
      add_member(steps.back(), member);
    } else {
      trace = true;
      for (std::string_view items = inside(member.value); !items.empty();) {
        for (std::string_view step = inside(take_item(items)); !step.empty();)
          add_member(steps.back(), take_member(step));
        if (!items.empty()) steps.emplace_back();
      }
    }
  }
  const auto whole = [](const StepText& step) {
    return !step.subject.empty() && !step.op.empty() && !step.output.empty();
  };
  if (id.size() != 16 || !std::ranges::all_of(steps, whole)) fail("not an example: a member is missing");
}

}  // namespace understudy
