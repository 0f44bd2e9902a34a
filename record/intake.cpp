#include "record/intake.hpp"

#include <algorithm>

#include "adapters/states.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "search/probes.hpp"

namespace understudy {
namespace {

// Paths through keys that are data would otherwise make a gap of every example.
ptrdiff_t places_listed(const Gap& gap) { return gap.kind == "unreached" ? 500 : 20; }

const Value* opaque_in(const Value& value) {
  if (value.kind() < Kind::List) return nullptr;
  const Value* found = nullptr;
  for_each_value(value, [&](const Value& part) { found = !found && part.is(Tag::Opaque) ? &part : found; });
  return found;
}

const Value* opaque_input(const Call& call) {
  const Value* found = nullptr;
  for (const List* values : {&call.args, &call.answers}) {
    for (const Value& value : *values) found = found ? found : opaque_in(value);
  }
  for (const Member& member : call.kwargs) found = found ? found : opaque_in(member.value);
  return found;
}

// An error may hold a socket beside its status. The rest is worth replaying.
void drop_opaque_fields(Value& answer) {
  if (!answer["error"].find("fields")) return;
  Value& fields = *find(find(answer.record(), "error")->record(), "fields");
  fields = rewritten(fields, [](Value part) {
    if (part.is(Kind::Record)) std::erase_if(part.record(), [](const Member& one) { return opaque_in(one.value); });
    return part;
  });
  if (opaque_in(fields)) fields = Record();
}

// As much of a result as should not depend on which secret it was given.
Value ending_of(const Observation& seen) {
  const Value* result = find(seen, "return");
  return !result ? Value("raised") : result->is(Kind::Bool) ? *result : Value(type_name(*result));
}

// JavaScript's clock counts milliseconds, so a finer reading would make any port to it differ.
bool coarsen_clock(Example& example) {
  bool changed = false;
  for (Step& step : example.steps) {
    Value* readings = find(step.call.reads, "clock");
    if (!readings || !readings->is(Kind::List)) continue;
    for (Value& reading : readings->list()) {
      if (!reading.is(Kind::Int) || reading.integer() % 1000 == 0) continue;
      reading = reading.integer() / 1000 * 1000;
      changed = true;
    }
  }
  return changed;
}

// Only a served call gives the state of the objects that it takes or returns, and only if they have numbers. Returns
// whether the example must run again for that.
bool prepare_probes(Example& example, const Head& head) {
  if (!has_state(head)) return false;
  int64_t last = 0;
  for (const Step& step : example.steps) {
    last = std::max(last, step.call.on.value_or(0));
    for (const Value& number : step.call.binds) last = std::max(last, number.integer());
  }
  bool again = false;
  for (Step& step : example.steps) {
    const auto note = [&](const Value& part) {
      if (!part.is(Tag::Ref) || part.payload()["id"] == step.call.on.value_or(-1)) return;
      const Value& object = part.payload();
      const Subject* subject =
          find_subject(head.subjects, object["subject"].is(Kind::String) ? object["subject"].string() : "");
      if (object["id"] == 0) step.call.binds.emplace_back(++last);
      again = again || object["id"] == 0 || (subject && subject->state && !find(step.seen, "others"));
    };
    if (const Value* result = find(step.seen, "return")) for_each_value(*result, note);
    for (const Value& argument : step.call.args) for_each_value(argument, note);
    for (const Member& member : step.call.kwargs) for_each_value(member.value, note);
  }
  example.trace = example.trace || again;
  return again;
}

}  // namespace

void GapList::add(Gap gap) {
  const std::lock_guard lock(mutex_);
  const auto alike = [&](const Gap& other) { return other.kind == gap.kind && other.op == gap.op; };
  const auto same = [&](const Gap& other) { return alike(other) && other.at == gap.at && other.detail == gap.detail; };
  if (std::ranges::none_of(gaps_, same) && std::ranges::count_if(gaps_, alike) >= places_listed(gap)) {
    gap = {gap.kind, gap.op, "", "more of the same kind, at other places", "", gap.count};
  }
  add_gap(gaps_, std::move(gap));
}

std::vector<Gap> GapList::sorted() const {
  std::vector<Gap> gaps = gaps_;
  std::ranges::sort(gaps, {}, [](const Gap& gap) { return std::tie(gap.kind, gap.op, gap.at, gap.detail); });
  return gaps;
}

Intake::Intake(const Head& head, ExampleSet& examples, GapList& gaps, size_t threads)
    : head_(head), examples_(examples), gaps_(gaps), trays_(threads) {}

void Intake::note_secret(const Call& call, const Path& path, const std::string& secret) {
  Path general = any_index(path);
  if (path[0].name == "args") general[1] = path[1];
  const std::string at = path_text(general);
  gaps_.add({"secret", call.name(), at, "a secret was replaced by a stand-in",
             "if it is none, add to `redact:` { path: " + to_json(at) + ", keep: true }"});
  const std::lock_guard lock(noting_);
  secrets_.insert(secret);
  if (path[0].name == "args" || path[0].name == "kwargs" || path[0].name == "answers") passed_.insert(secret);
}

void Intake::take(Example example, size_t thread) {
  for (Step& step : example.steps) std::ranges::for_each(step.call.answers, drop_opaque_fields);
  const auto unusable = std::ranges::find_if(example.steps, opaque_input, &Step::call);
  if (unusable != example.steps.end()) {
    gaps_.add({"opaque", unusable->call.name(), "",
               "calls were left out, because they were given a value that cannot be stored: " +
                   opaque_input(unusable->call)->payload().string(),
               "record a function that takes plain data, or declare the value's class as a subject or an external"});
    example.steps.erase(unusable, example.steps.end());
  }
  const bool redacted = redact_inputs(example, head_, [&](const auto&... found) { note_secret(found...); });
  const bool probed = prepare_probes(example, head_);
  if (coarsen_clock(example) || redacted || probed) {
    trays_[thread].altered.push_back(std::move(example));
  } else {
    store(example, thread);
  }
}

void Intake::take(Example example, Run run, size_t thread, bool final) {
  if (run.failed() || run.seen.empty()) {
    Example shown_part = example;
    redact_inputs(shown_part, head_, {});
    const size_t last = std::max<size_t>(run.seen.size(), 1) - 1;
    const std::string how = run.seen.empty() ? std::string(kGivenUp) : failure_phrase(run.seen.back()[0].value);
    gaps_.add({"legacy_failure", example.steps[last].call.name(), "",
               "on " + abridged(to_json(shown_part.steps[last].call.args), 120) + " the legacy " + how +
                   "; this is not enforced"});
  }
  if (const size_t refused = first_refused(run); refused < run.extras.size()) {
    gaps_.add({"refused", example.steps[refused].call.name(), "",
               "calls were left out, because they could not be made: " +
                   to_json(Value(run.seen[refused])["error"]["message"])});
  }
  for (size_t i = 0; final && i < run.seen.size(); ++i) {
    if (ending_of(run.seen[i]) == ending_of(example.steps[i].seen)) continue;
    gaps_.add({"secret", example.steps[i].call.name(), "",
               "with a stand-in for its secret, a call ended otherwise than the test saw, so what it does with the "
               "real one is not checked",
               "test with a made-up secret and list it under `redact:` with `keep: true`, or declare what checks it "
               "under `externals:`"});
    break;
  }
  example.steps.resize(adopt(example, run));
  final ? store(example, thread) : take(std::move(example), thread);
}

void Intake::store(Example& example, size_t thread) {
  if (example.steps.empty()) return;
  for (auto& [call, seen, noise] : example.steps) {
    redact_outputs(seen, call, head_, [&](const auto&... found) { note_secret(found...); });
  }
  std::string& lines = trays_[thread].lines;
  const size_t start = lines.size();
  for (write_example(lines, example); lines.size() - start > kMaxLineBytes - 1024; write_example(lines, example)) {
    lines.resize(start);
    const size_t kept = example.steps.size() * 3 / 4;
    gaps_.add({"too_large", example.steps[kept].call.name(), "",
               "calls were left out, because an example may hold at most 64 MiB", "", example.steps.size() - kept});
    example.steps.resize(kept);
    if (kept == 0) return;
  }
  lines += '\n';
  if (lines.size() < (size_t{1} << 20) - 4096) return;
  examples_.add_lines(std::exchange(lines, {}));
  lines.reserve(size_t{1} << 20);
}

std::vector<Example> Intake::recall() {
  std::vector<Example> recalled;
  const auto holds_one = [&](std::string_view line) {
    return std::ranges::any_of(split(line, '"'), [&](const std::string& piece) { return passed_.contains(piece); });
  };
  for (size_t i = 0; i < examples_.size() && !passed_.empty(); ++i) {
    if (!holds_one(examples_[i])) continue;
    Example example = parse_example(examples_[i]);
    if (!redact_known(example, passed_)) continue;
    gaps_.add({"secret", example.steps.back().call.name(), "",
               "another call's secret was replaced by its stand-in here too"});
    examples_.remove(i);
    recalled.push_back(std::move(example));
  }
  return recalled;
}

std::vector<Example> Intake::flush() {
  std::vector<Example> altered;
  for (Tray& tray : trays_) {
    examples_.add_lines(std::exchange(tray.lines, {}));
    std::ranges::move(tray.altered, std::back_inserter(altered));
    tray.altered.clear();
  }
  return altered;
}

}  // namespace understudy
