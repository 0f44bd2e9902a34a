#include "prove/f4/engine.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/f4/effects.hpp"
#include "prove/f4/findings.hpp"
#include "prove/f4/invariants.hpp"
#include "prove/f4/samples.hpp"
#include "prove/smt/aiming.hpp"

namespace understudy::f4 {
namespace {

using smt::Answer;
using Kind = Answer::Kind;

constexpr double kDefaultBudget = 30;
constexpr size_t kSamples = 200, kParanoidSamples = 2000;
// In passes of a loop: for any sample, and for the few that may be long.
constexpr size_t kShortRun = 400, kLongRun = 20'000, kLongRunsTogether = 80'000;
// For a last look at what happens late in a loop: the size of a number, and the length of a list.
constexpr int kLateNumber = 100'003, kLateLength = 1200;
constexpr size_t kStarts = 8;
constexpr int kFirstDepth = 3;
constexpr std::array kDepths = {8, 34, 70, 300};
constexpr size_t kMaxEnumerated = 70'000;
constexpr int kMaxCounterexamples = 40;

class Engine {
 public:
  Engine(const Setting& setting, const Pair& pair, const RunOptions& run, const Options& options, Rig& rig,
         WaiverBook& waivers)
      : setting_(setting),
        pair_(pair),
        run_(run),
        options_(options),
        rig_(rig),
        budget_(run.budget.value_or(kDefaultBudget)),
        product_(setting, pair, options),
        predictor_(first_claim(product_)),
        trials_(pair, product_, predictor_, options, rig, waivers) {
    if (!options.money) return;
    exact_.emplace(setting, pair, options, true);
    exact_predictor_ = first_claim(*exact_);
    trials_.counts = [this](const Assignment& inputs) { return differs_exactly(*exact_, exact_predictor_, inputs); };
  }

  Proof decide() {
    std::vector<Sample> samples = draw_samples();
    if (std::ranges::none_of(samples, is_predicted_to_differ)) reach_branches(samples);
    const Clock::time_point waiting = Clock::now();
    add_recorded(samples);
    deadline_ += Clock::now() - waiting;
    if (!try_out(std::move(samples))) search();
    if (found_.difference) shrink();
    found_.finish(setting_, pair_, options_, rig_, product_, predictor_, trials_);
    return {std::move(found_.check),
            options_.wants_smtlib
                ? smt::smtlib_of(last_query_.empty() ? Terms{predictor_.assumed, predictor_.differs} : last_query_,
                                 found_.encoding)
                : ""};
  }

 private:
  static bool is_predicted_to_differ(const Sample& sample) {
    const auto& [legacy, replacement] = sample.predicted;
    return !legacy.seen.empty() && !replacement.seen.empty() && !alike_at_a_glance(legacy.seen, replacement.seen);
  }

  smt::Deadline within(double share) const {
    return std::min(deadline_, Clock::now() + std::chrono::duration_cast<Clock::duration>(budget_ * share));
  }

  Claim first_claim(const Product& product) const {
    Claim summary = product.claim(0, within(0.3));
    return summary.is_lost ? product.claim(kDepths[0], within(0.3)) : summary;
  }

  std::vector<Sample> draw_samples() {
    Sampler sampler(pair_, product_, predictor_, run_.seed);
    const size_t wanted = options_.paranoid ? kParanoidSamples : kSamples;
    const smt::Deadline end = within(0.25);
    std::vector<Sample> samples;
    size_t spent = 0;
    for (size_t tries = 0; samples.size() < wanted && tries < wanted * 6 && (tries < 40 || Clock::now() < end);
         ++tries) {
      const Assignment inputs = sampler.next(tries % 4 == 0);
      const bool may_be_long = predictor_.is_summary() && spent < kLongRunsTogether && magnitude(inputs) <= kLongRun;
      std::optional<Sample> sample = trials_.admit(inputs, may_be_long ? kLongRun : kShortRun);
      if (may_be_long)
        spent += sample ? sample->predicted[kLegacy].work + sample->predicted[kReplacement].work : magnitude(inputs);
      if (sample) samples.push_back(std::move(*sample));
    }
    return samples;
  }

  void add_recorded(std::vector<Sample>& samples) {
    for (const Example& example : rig_.recorded(pair_.name())) {
      const List& args = example.steps[0].call.args;
      Assignment inputs;
      bool fits = args.size() == product_.parameters.size();
      for (size_t at = 0; fits && at < args.size(); ++at)
        fits = store(args[at], product_.parameters[at].layout, product_.parameters[at].leaves, inputs);
      if (std::optional<Sample> sample = fits ? trials_.admit(inputs, kShortRun) : std::nullopt)
        samples.push_back(std::move(*sample));
    }
  }

  // A model, with short lists if it can have them.
  Answer solve(smt::Query query, smt::Deadline deadline) {
    Answer answer = smt::solve(query, deadline);
    if (!answer.is(Kind::Satisfiable) && !answer.is(Kind::Doubtful)) return answer;
    for (const int most : {6, 200}) {
      if (most == 6 && longest_list(product_, answer.model) <= most) break;
      query.facts.push_back(lists_within(product_, query.facts, most));
      Answer shorter = smt::solve({query.facts}, deadline);
      if (shorter.is(Kind::Satisfiable) || shorter.is(Kind::Doubtful)) return shorter;
      query.facts.pop_back();
    }
    return answer;
  }

  std::optional<Sample> admit_model(const Assignment& model) try {
    return trials_.admit(tidied(product_, model), kLongRun);
  } catch (const smt::TooLarge&) {
    return std::nullopt;
  }

  bool adds_difference(const Assignment& model, std::vector<Sample>& samples) {
    std::optional<Sample> sample = admit_model(model);
    if (!sample) return false;
    ++found_.solver_made;
    return is_predicted_to_differ(samples.emplace_back(std::move(*sample)));
  }

  // Has the solver make an input for each branch and border that no sample reaches.
  void reach_branches(std::vector<Sample>& samples) {
    const Claim claim = predictor_.is_summary() ? product_.claim(2, within(0.1)) : predictor_;
    Terms open = claim.sides[kLegacy].branches;
    open.insert(open.end(), claim.sides[kReplacement].branches.begin(), claim.sides[kReplacement].branches.end());
    std::erase_if(open, [](Term term) { return term.is_false(); });
    const auto cross_off = [&](const Assignment& inputs) {
      smt::Evaluator evaluate(inputs);
      return std::erase_if(open, [&](Term term) { return holds_for_sure(evaluate, term); });
    };
    for (const Sample& sample : samples) cross_off(sample.inputs);
    std::vector<Assignment> starts;
    for (size_t at = 0; at < samples.size(); at += samples.size() / kStarts + 1) starts.push_back(samples[at].inputs);
    for (const Assignment& inputs : smt::aimed_at_borders({claim.assumed, claim.differs}, starts, within(0.04))) {
      smt::Evaluator evaluate(inputs);
      if (!holds_for_sure(evaluate, claim.assumed && !claim.cut)) continue;
      const bool is_telling = cross_off(inputs) > 0 || holds_for_sure(evaluate, claim.differs && !claim.unsupported);
      if (is_telling && adds_difference(inputs, samples)) return;
    }
    const smt::Deadline end = within(0.12);
    while (!open.empty()) {
      const Answer answer = solve({{claim.assumed, any_of(open)}}, end);
      if (answer.is(Kind::Unsatisfiable)) open.clear();
      if (!answer.is(Kind::Satisfiable) || cross_off(answer.model) == 0) break;
      if (adds_difference(answer.model, samples)) break;
    }
    found_.branches_unreached = open.size();
  }

  bool try_out(std::vector<Sample> samples) {
    const std::vector<const Sample*> differing = trials_.run(std::move(samples));
    if (!differing.empty()) found_.difference = differing.front();
    return !differing.empty();
  }

  bool try_model(const Assignment& model) {
    std::optional<Sample> sample = admit_model(model);
    return sample && try_out({std::move(*sample)});
  }

  bool try_models(const std::vector<Assignment>& models) {
    return std::ranges::any_of(models, [&](const Assignment& model) { return try_model(model); });
  }

  const Product& proved_product() const { return exact_ ? *exact_ : product_; }

  // Nothing if the formulas fail. Under --money, those of the floats are validated in place of the exact ones.
  std::optional<std::vector<Assignment>> validated(const Claim& claim) {
    Validation validation = trials_.validate(exact_ ? predictor_ : claim);
    found_.validated = validation.matched;
    if (!validation.fault.empty()) found_.fault = validation.fault;
    return found_.fault.empty() ? std::optional(std::move(validation.probes)) : std::nullopt;
  }

  // Whether no input meets `goal`. One that does is run, and if it shows no difference it is ruled out only if waived.
  bool rules_out(const Claim& claim, Term goal, const std::vector<Assignment>& probes, smt::Deadline deadline) {
    for (int round = 0; round < kMaxCounterexamples; ++round) {
      last_query_ = {claim.assumed, goal, all_of(waived_inputs())};
      Answer answer = solve({last_query_, claim.observed, probes}, deadline);
      if (!answer.encoding.empty()) found_.encoding = answer.encoding;
      if (answer.is(Kind::Misencoded))
        found_.fault = "the solver's form of the translation, over " + answer.encoding + ", is wrong on a sample";
      if (!answer.is(Kind::Satisfiable) && !answer.is(Kind::Doubtful)) return answer.is(Kind::Unsatisfiable);
      const size_t waived = waived_inputs().size();
      if (try_model(answer.model)) return false;
      if (waived_inputs().size() > waived) continue;
      // The solver does not know which characters two languages count differently.
      if (pair_.halves[kLegacy].front_end->text.units != pair_.halves[kReplacement].front_end->text.units &&
          try_models(with_wide_characters(answer.model)))
        return false;
      found_.note_unconfirmed(product_, claim, answer, rig_.absence());
      return false;
    }
    return false;
  }

  Terms waived_inputs() const {
    Terms others;
    for (const Sample& sample : trials_.samples()) {
      if (sample.trial && !sample.differs && !sample.trial->matches())
        others.push_back(!product_.is_exactly(sample.inputs));
    }
    return others;
  }

  // True once there is nothing more to try.
  bool unrolled(const Claim& claim, int depth, double share) {
    if (claim.is_lost) found_.note_stop(claim, std::nullopt);
    if (claim.is_lost) return true;
    const auto probes = validated(claim);
    const smt::Deadline end = claim.cut.is_false() ? deadline_ : within(share);
    const bool agrees = rules_out(claim, claim.differs && !claim.unsupported && !claim.cut,
                                  probes.value_or(std::vector<Assignment>()), end);
    if (!agrees) return found_.difference || claim.cut.is_false();
    if (!claim.cut.is_false()) found_.depth = depth;
    if (!rules_out(claim, claim.unsupported, {}, end)) return found_.difference || claim.cut.is_false();
    if (!smt::solve({{claim.assumed, claim.cut}}, end).is(Kind::Unsatisfiable)) return false;
    found_.method = depth > 0                 ? fmt::format("unrolled fully, within {} passes", depth)
                    : found_.encoding.empty() ? "identical terms"
                                              : "solver";
    if (claim.cut.is_false() && depth > 0) found_.method = "unrolled fully";
    return true;
  }

  bool by_invariants(const Claim& claim) {
    const auto probes = validated(claim);
    if (!probes || claim.is_lost) return false;
    const Induction induction = induct(proved_product(), claim, Sampler(pair_, product_, claim, run_.seed), *probes,
                                       all_of(waived_inputs()), within(0.6));
    last_query_ = induction.query;
    if (!induction.holds) return try_models(induction.hints);
    found_.method = "invariants";
    found_.encoding = induction.encoding;
    found_.assumes_termination = true;
    return true;
  }

  bool by_enumeration() {
    const auto all = exact_ ? std::nullopt : every_input(product_, kMaxEnumerated);
    if (!all || !rig_.absence().empty()) return false;
    std::vector<Sample> samples;
    const smt::Deadline end = within(0.5);
    for (const Assignment& inputs : *all) {
      if (Clock::now() > end) break;
      if (std::optional<Sample> sample = trials_.admit(inputs, kLongRun)) samples.push_back(std::move(*sample));
    }
    if (try_out(std::move(samples))) return true;
    if (!std::ranges::all_of(*all, [&](const Assignment& inputs) { return trials_.is_settled(inputs); }) ||
        !validated(predictor_))
      return false;
    found_.method = "every input was run";
    return true;
  }

  bool by_long_runs() {
    Sampler sampler(pair_, product_, predictor_, run_.seed);
    const smt::Deadline end = within(0.1);
    for (size_t turn = 0; turn < 2 * product_.leaves.size() && Clock::now() < end; ++turn) {
      const Assignment inputs = sampler.stretched(turn % product_.leaves.size(), kLateNumber, kLateLength);
      std::optional<Sample> sample = trials_.admit(inputs, 2 * kLateNumber);
      if (sample && try_out({std::move(*sample)})) return true;
    }
    return false;
  }

  void search() {
    const Product& product = proved_product();
    const Claim& first = exact_ ? exact_predictor_ : predictor_;
    if (!first.is_summary() && first.cut.is_false()) {
      const smt::Deadline end =
          std::exchange(deadline_, every_input(product_, kMaxEnumerated) ? within(0.4) : deadline_);
      unrolled(first, 0, 1);
      deadline_ = end;
      if (!found_.difference && found_.method.empty()) by_enumeration();
      return;
    }
    if (unrolled(product.claim(kFirstDepth, within(0.15)), kFirstDepth, 0.12) &&
        (found_.difference || !found_.method.empty()))
      return;
    if ((first.is_summary() && by_invariants(first)) || by_enumeration()) return;
    if (first.is_summary() && by_long_runs()) return;
    for (const int depth : kDepths) {
      if (Clock::now() >= deadline_ || unrolled(product.claim(depth, deadline_), depth, 0.3)) return;
    }
  }

  void shrink() {
    const smt::Deadline end = Clock::now() + std::chrono::milliseconds(1500);
    for (bool is_smaller = true; is_smaller && Clock::now() < end;) {
      is_smaller = false;
      for (const Assignment& inputs : simpler(product_, found_.difference->inputs)) {
        if (Clock::now() > end || (is_smaller = try_model(inputs))) break;
      }
    }
  }

  const Setting& setting_;
  const Pair& pair_;
  const RunOptions& run_;
  const Options& options_;
  Rig& rig_;
  Seconds budget_;
  smt::Deadline deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(budget_);
  smt::Pool pool_;
  Product product_;
  Claim predictor_;
  Trials trials_;
  std::optional<Product> exact_;
  Claim exact_predictor_;
  Findings found_;
  Terms last_query_;
};

}  // namespace

Proof decide(const Setting& setting, const Pair& pair, const RunOptions& run, const Options& options, Rig& rig,
             WaiverBook& waivers) try {
  return Engine(setting, pair, run, with_pure_calls(options, setting, pair), rig, waivers).decide();
} catch (const smt::TooLarge& problem) {
  return {{.name = pair.name(),
           .level = "f4",
           .runner = "proof",
           .reason = std::string(problem.what()) + "; split the function, or narrow its domain"}};
}

}  // namespace understudy::f4
