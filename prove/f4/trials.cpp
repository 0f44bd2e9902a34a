#include "prove/f4/trials.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/f4/effects.hpp"
#include "prove/f4/samples.hpp"
#include "search/probes.hpp"

namespace understudy::f4 {

using symbolic::Prediction;
using symbolic::Stop;
using Fate = Prediction::Fate;

namespace {

// On numbers this small, a call that does not end is not merely slow.
constexpr double kSmall = 16;
constexpr int kMaxRisks = 3;
constexpr size_t kValidationFuel = 30'000;

Example example_of(Call call) { return {{{std::move(call)}}, false, "generated"}; }

// Two libraries may differ in the last bits of a sine.
Value roughly(const Value& value) {
  return rewritten(value, [](Value part) {
    return part.is(Kind::Float) ? std::stod(fmt::format("{:.9e}", std::abs(part.real()) < 1e-300 ? 0 : part.real() / 2))
                                : std::move(part);
  });
}

// The form has one kind of integer, and only Python 2 itself can tell a small `long` from an `int`.
Observation without_longs(const Observation& seen) {
  return rewritten(seen,
                   [](const Value& part) {
                     return part.is(Tag::Typed) && part.payload().list()[0] == "long" ? part.payload().list()[1] : part;
                   })
      .record();
}

bool foretold(const Prediction& predicted, Observation seen) {
  const bool printed = std::erase_if(seen, [](const Member& each) { return each.key.starts_with("std"); }) > 0;
  Step step{.seen = predicted.seen};
  if (predicted.is_approximate) {
    step.seen = roughly(step.seen).record();
    seen = roughly(seen).record();
  }
  Identities identities;
  return (predicted.prints || !printed) && compare(step, seen, {}, identities).matches();
}

// Gives both sides the clock and the random numbers that the legacy read. True if a time had to be cut to the
// milliseconds that every language can read.
bool share_reads(const std::vector<Run>& legacy, bool cuts, std::array<std::vector<Example>, 2>& examples) {
  bool was_cut = false;
  for (size_t at = 0; at < legacy.size(); ++at) {
    const Value* made = legacy[at].extras.empty() ? nullptr : find(legacy[at].extras[0], "reads");
    if (!made || !made->is(Kind::Record)) continue;
    Record reads = made->record();
    if (Value* clock = cuts ? find(reads, "clock") : nullptr) {
      for (Value& time : clock->list()) time = time.integer() / 1000 * 1000;
      was_cut = true;
    }
    for (std::vector<Example>& own : examples) own[at].steps[0].call.reads = reads;
  }
  return was_cut;
}

bool meets(const Expression& condition, const Call& call) try {
  const Value args = call.args, kwargs = call.kwargs;
  return condition.holds({{"args", &args}, {"kwargs", &kwargs}});
} catch (const Error&) {
  return false;
}

}  // namespace

Trials::Trials(const Pair& pair, const Product& product, const Claim& predictor, const Options& options, Rig& rig,
               WaiverBook& waivers)
    : pair_(pair), product_(product), predictor_(predictor), options_(options), rig_(rig), waivers_(waivers) {}

Call Trials::legacy_call(const Sample& sample) const {
  Call call = sample.calls[kLegacy];
  call.op = pair_.operation;
  return call;
}

std::string Trials::key_of(const Assignment& inputs) const {
  std::string key;
  for (const auto& [name, value] : inputs) write_member(key, name, value);
  return key;
}

bool Trials::is_settled(const Assignment& inputs) const { return settled_.contains(key_of(inputs)); }

bool Trials::is_in_domain(const Sample& sample) {
  smt::Evaluator evaluate(sample.inputs);
  for (const Product::Condition& condition : product_.conditions) {
    const bool holds = meets(condition.expression, sample.calls[kLegacy]);
    if (condition.term.exists() && evaluate.holds(condition.term) != holds) {
      fault_ = fmt::format("the formula for `{}` is wrong on {}", condition.expression.text(),
                           to_json(sample.calls[kLegacy].args));
    }
    if (holds == condition.required) continue;
    // The region of a waiver is run, so that the report can show what it covers.
    return !condition.required && left_out["inputs that a waiver covers"]++ < 20;
  }
  return evaluate.holds(product_.admitted);
}

// A proof assumes that both functions end, so it may not stand where only the replacement is known to.
void Trials::note_endless(const Sample& sample, size_t fuel) {
  if (!fault_.empty() || !smt::Evaluator(sample.inputs).holds(product_.admitted)) return;
  if (simulate(predictor_.sides[kReplacement], product_.arguments[kReplacement], sample.inputs, fuel).fate !=
      Fate::Ends)
    return;
  fault_ = fmt::format("the legacy never ends on {}, but the replacement does; narrow the domain with --min and --max",
                       abridged(to_json(sample.calls[kLegacy].args), 200));
}

std::optional<Sample> Trials::admit(const Assignment& inputs, size_t fuel) try {
  Sample sample{inputs};
  const std::string key = key_of(inputs);
  if (tried_.contains(key) || settled_.contains(key)) return std::nullopt;
  for (const Role role : kRoles) sample.calls[role] = product_.call(role, inputs);
  if (!is_in_domain(sample)) {
    settled_.insert(key);
    return std::nullopt;
  }
  for (const Role role : kRoles) {
    const Prediction& predicted = sample.predicted[role] =
        simulate(predictor_.sides[role], product_.arguments[role], inputs, fuel);
    if (predicted.stop &&
        (predicted.stops(Stop::Kind::Excluded) || (role == kLegacy && predicted.stops(Stop::Kind::Undefined)))) {
      ++left_out[predicted.stop->text];
      settled_.insert(key);
      return std::nullopt;
    }
    if (role == kLegacy && predicted.fate == Fate::Endless) note_endless(sample, fuel);
    const bool is_doomed = predicted.fate == Fate::Endless || predicted.fate == Fate::Deep;
    const bool is_unfinished = is_doomed || predicted.fate == Fate::Long;
    const bool is_worth_it = role == kReplacement && (is_doomed || magnitude(inputs) <= kSmall);
    if (is_unfinished && !(is_worth_it && risks_++ < kMaxRisks)) return std::nullopt;
  }
  tried_.insert(key);
  return sample;
} catch (const smt::TooLarge&) {
  return std::nullopt;
}

void Trials::judge(Sample& sample, Run legacy, Run replacement, Ledger& ledger) {
  for (const Role role : kRoles) {
    const Run& run = role == kLegacy ? legacy : replacement;
    if (!run.seen.empty() && !run.failed() && first_refused(run) > 0) sample.seen[role] = run.seen[0];
  }
  if (!sample.seen[kLegacy] || replacement.seen.empty() || replacement.denial() || first_refused(replacement) == 0)
    return;
  Observation& seen = replacement.seen[0];
  const Prediction& predicted = sample.predicted[kReplacement];
  if (find(seen, "hang") && predicted.fate != Fate::Endless && magnitude(sample.inputs) > kSmall) return;
  if (predicted.stop && predicted.stops(Stop::Kind::Undefined)) {
    seen = {{"crash", fmt::format("undefined behaviour at {}: {}; this run gave {}", predicted.stop->place.text(),
                                  predicted.stop->text, to_json(seen))}};
  }
  Trial trial{example_of(legacy_call(sample)), std::move(replacement)};
  trial.example.steps[0].seen = legacy.seen[0];
  leave_out(trial.example.steps[0].seen, options_);
  leave_out(trial.run.seen[0], options_);
  Identities identities;
  understudy::judge(trial, rig_.translator(), identities);
  const bool is_open = ledger.open_difference(trial).has_value();
  sample.differs = is_open && (!counts || counts(sample.inputs)) &&
                   !repeats_pure_calls(trial.example.steps[0].seen, trial.run.seen[0], options_);
  if (sample.differs || !is_open) sample.trial = std::move(trial);
}

std::vector<const Sample*> Trials::run(std::vector<Sample> samples) {
  // What may hang goes last, since nothing after it is run.
  std::ranges::stable_sort(samples, {}, [](const Sample& sample) {
    return std::pair(sample.predicted[kReplacement].fate > Fate::Stops, magnitude(sample.inputs));
  });
  std::array<std::vector<Example>, 2> examples;
  const bool is_mapped =
      pair_.mapping.reshapes() || product_.arguments[kReplacement].size() != product_.arguments[kLegacy].size();
  for (const Sample& sample : samples) {
    examples[kLegacy].push_back(example_of(rig_.absence().empty() ? sample.calls[kLegacy] : legacy_call(sample)));
    examples[kReplacement].push_back(example_of(is_mapped ? legacy_call(sample) : sample.calls[kReplacement]));
  }
  std::array<std::vector<Run>, 2> runs;
  runs[kLegacy] = rig_.run(kLegacy, examples[kLegacy]);
  if (share_reads(runs[kLegacy], !pair_.same_language(), examples))
    runs[kLegacy] = rig_.run(kLegacy, examples[kLegacy]);
  runs[kReplacement] = rig_.run(kReplacement, examples[kReplacement], is_mapped);
  Ledger ledger(rig_.translator(), waivers_, "proof", "f4");
  std::vector<const Sample*> differing;
  for (size_t at = 0; at < samples.size(); ++at) {
    Sample& sample = samples_.emplace_back(std::move(samples[at]));
    Run& replacement = runs[kReplacement][at];
    const std::optional<Observation> own = replacement.seen.empty() ? std::nullopt : std::optional(replacement.seen[0]);
    if (own) rig_.map_result(legacy_call(sample), replacement.seen[0]);
    judge(sample, std::move(runs[kLegacy][at]), std::move(replacement), ledger);
    if (sample.seen[kReplacement]) sample.seen[kReplacement] = own;
    if (sample.differs) differing.push_back(&sample);
    const auto ends = [](const Prediction& predicted) { return predicted.fate == Fate::Ends; };
    if (sample.trial && !sample.differs && std::ranges::all_of(sample.predicted, ends))
      settled_.insert(key_of(sample.inputs));
  }
  return differing;
}

Validation Trials::validate(const Claim& claim) const {
  Validation result{fault_};
  size_t rough = 0;
  for (const Sample& sample : samples_) {
    Assignment probe = sample.inputs;
    bool is_whole = true;
    for (const Role role : kRoles) {
      const Prediction predicted =
          &claim == &predictor_ ? sample.predicted[role]
                                : simulate(claim.sides[role], product_.arguments[role], sample.inputs, kValidationFuel);
      is_whole &= predicted.fate == Fate::Ends;
      probe.insert(predicted.state.begin(), predicted.state.end());
      const std::optional<Observation>& seen = sample.seen[role];
      if (predicted.fate != Fate::Ends || !seen) continue;
      if (foretold(predicted, pair_.same_language() ? *seen : without_longs(*seen))) {
        ++result.matched[role];
      } else if (result.fault.empty() && (!predicted.is_approximate || ++rough > samples_.size() / 10)) {
        const Half& half = pair_.halves[role];
        result.fault = fmt::format("{}:{}: the translation of {} is wrong: on {} it gives {}, but the program gives {}",
                                   shown(half.file), half.definition.node.line(), half.definition.name,
                                   abridged(to_json(sample.calls[role].args), 200),
                                   abridged(to_json(predicted.seen), 200), abridged(to_json(*seen), 200));
      }
    }
    if (is_whole) result.probes.push_back(std::move(probe));
  }
  if (result.fault.empty() && std::ranges::count(result.matched, 0) > 0) {
    result.fault =
        rig_.absence().empty()
            ? "no input of the domain could be run, so the translation was not validated"
            : "the legacy cannot run, and the bundle has no example in the domain to validate its translation with";
  }
  return result;
}

Check Trials::check(const Sample* difference) {
  const Translator& translator = rig_.translator();
  Ledger ledger(translator, waivers_, "proof", "f4");
  for (const Sample& sample : samples_) {
    if (sample.trial && (!sample.differs || &sample == difference)) ledger.enter(*sample.trial);
  }
  return std::move(ledger.checks()[translator.route(Call{pair_.subject, pair_.operation}).index]);
}

}  // namespace understudy::f4
