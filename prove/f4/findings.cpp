#include "prove/f4/findings.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/f4/effects.hpp"
#include "prove/f4/invariants.hpp"
#include "prove/f4/samples.hpp"
#include "prove/f4/types.hpp"

namespace understudy::f4 {

using symbolic::Stop;

namespace {

constexpr size_t kFuel = 20'000;
constexpr auto kAdviceTime = std::chrono::milliseconds(1500);

// For advice only: the formulas under other flags are not validated.
bool would_agree(const Setting& setting, const Pair& pair, const Options& options) try {
  const smt::Deadline deadline = Clock::now() + kAdviceTime;
  const Product product(setting, pair, options, options.money);
  const Claim claim = product.claim(0, deadline);
  if (claim.is_summary())
    return induct(product, claim, Sampler(pair, product, claim, 1), {}, smt::truth(true), deadline).holds;
  return smt::solve({{claim.assumed, claim.differs || claim.unsupported}}, deadline)
      .is(smt::Answer::Kind::Unsatisfiable);
} catch (const Error&) {
  return false;
}

bool is_in_last_bits(const Change& change) {
  if (!change.legacy || !change.replacement || !is_number(*change.legacy) || !is_number(*change.replacement))
    return false;
  const double a = to_double(*change.legacy), b = to_double(*change.replacement);
  return a != b && (change.legacy->is(Kind::Float) || change.replacement->is(Kind::Float)) &&
         std::abs(a - b) <= std::abs(a) * 0x1p-50;
}

std::string advice(const Setting& setting, const Pair& pair, Options options, const Difference& difference,
                   const Sample& sample) {
  const bool is_off_integers = std::ranges::any_of(sample.inputs, [](const auto& entry) {
    const Value& value = entry.second;
    return value.is(Kind::Float) &&
           (value.real() != std::trunc(value.real()) || value == Value(-0.0) || std::abs(value.real()) >= 0x1p53);
  });
  if (is_off_integers && !std::exchange(options.ints, true) && would_agree(setting, pair, options)) {
    if (std::ranges::any_of(sample.inputs, [](const auto& entry) { return entry.second == Value(-0.0); }))
      return "They differ only off the integers, here on negative zero. If the arguments are always whole, give "
             "--ints.";
    return "They differ only off the integers. If the arguments are always whole, give --ints.";
  }
  if (options.money || !std::ranges::all_of(difference.changes, is_in_last_bits)) return "";
  options.money = true;
  return would_agree(setting, pair, options)
             ? "They differ only by rounding, here in the last bit. To compare whole cents in exact arithmetic, give "
               "--money."
             : "Here they differ only in the last bit. To compare whole cents in exact arithmetic, give --money.";
}

void add_assumptions(Check& check, const Pair& pair, const Options& options) {
  std::vector<std::string>& all = check.assumptions;
  bool recurses = false, has_events = false;
  for (const Half& half : pair.halves) {
    for (const std::string& each : half.translation.assumptions) {
      if (!std::ranges::count(all, each)) all.push_back(each);
    }
    has_events |= !half.callees().empty();
    for (size_t at = 0; at < half.translation.functions.size(); ++at) {
      for_each_statement(half.translation.functions[at].body, [&](const ir::Statement& statement) {
        recurses |= statement.kind == ir::Statement::Kind::Call && statement.function == at;
      });
    }
  }
  const auto changes = [](const Half& half) {
    return !half.translation.functions.empty() && std::ranges::count(half.translation.functions[0].changes, true) > 0;
  };
  if (std::ranges::any_of(pair.halves, changes)) all.emplace_back("No two arguments share a list or record.");
  if (pair.halves[kLegacy].needs_object)
    all.emplace_back("The object is of that very class, and its fields hold values of their types.");
  const auto is_open_record = [](const ir::Type& type) {
    const ir::Type& inner = type.is(ir::Sort::List) ? type.item() : type;
    return inner.is(ir::Sort::Record) && inner.wire == ir::Wire::Plain;
  };
  const Half& legacy = pair.halves[kLegacy];
  if (!has_fixed_widths(*legacy.front_end) && std::ranges::any_of(legacy.types, is_open_record))
    all.emplace_back("A record has no fields but those of its type.");
  if (recurses) all.emplace_back("Recursion does not overflow the stack.");
  if (has_events)
    all.emplace_back("An unknown call returns, leaves its arguments as they are, and answers both sides alike.");
  if (options.money)
    all.emplace_back("Numbers are whole cents, and arithmetic is exact (--money); the programs themselves round.");
  if (!options.idle.empty())
    all.push_back("Calls of " + joined(options.idle, ", ") + " have no effect, and are not compared.");
  std::set<std::string> left_out;
  for (const Half& half : pair.halves) {
    for (const auto& [callee, result] : half.callees()) {
      if (is_left_out(callee.name(), callee.target.empty(), {.non_blocking_tags = options.non_blocking_tags}))
        left_out.insert(callee.name());
    }
  }
  if (options.non_blocking_tags.empty()) return;
  all.push_back("Calls tagged " + joined(options.non_blocking_tags, ", ") + " are not compared" +
                (left_out.empty() ? "" : ": " + joined(std::vector(left_out.begin(), left_out.end()), ", ")) + ".");
}

void add_exclusions(Check& check, const Product& product, const Claim& claim, const Trials& trials) {
  const auto add = [&](const std::string& reason, const std::string& counted_as) {
    const auto count = trials.left_out.find(counted_as);
    if (!std::ranges::count(check.excluded, reason, &Exclusion::reason))
      check.excluded.push_back({reason, count == trials.left_out.end() ? 1 : count->second});
  };
  for (const std::string& reason : product.exclusions()) add(reason, "");
  for (const Role role : kRoles) {
    for (const Stop& stop : stops_in(claim.sides[role].steps)) {
      if (stop.kind == Stop::Kind::Excluded) add("inputs on which " + stop.text, stop.text);
      if (stop.kind == Stop::Kind::Undefined && role == kLegacy)
        add("inputs on which the legacy's behaviour is undefined: " + stop.text, stop.text);
    }
  }
}

}  // namespace

bool alike_at_a_glance(const Observation& a, const Observation& b) {
  Identities identities;
  return compare({.seen = a}, b, {.same_language = false}, identities).matches();
}

bool differs_exactly(const Product& product, const Claim& claim, const Assignment& inputs) {
  Assignment state = inputs;
  for (const Role role : kRoles) {
    const symbolic::Prediction predicted = simulate(claim.sides[role], product.arguments[role], inputs, kFuel);
    if (predicted.fate != symbolic::Prediction::Fate::Ends) return false;
    state.insert(predicted.state.begin(), predicted.state.end());
  }
  smt::Evaluator evaluate(state);
  for (int position = 0; position < 16; ++position) {
    evaluate.update({{symbolic::any_position(0)->name, position}});
    if (holds_for_sure(evaluate, claim.differs)) return true;
  }
  return false;
}

void Findings::note_stop(const Claim& claim, const std::optional<Assignment>& inputs) {
  smt::Evaluator evaluate(inputs.value_or(Assignment()));
  for (const symbolic::Behaviour& side : claim.sides) {
    for (const Stop& stop : stops_in(side.steps)) {
      if (meets_unsupported || stop.kind != Stop::Kind::Unsupported || (inputs && !holds_for_sure(evaluate, stop.when)))
        continue;
      if (!inputs && (!stop.when.is_true() || depth > 0)) continue;
      doubt = fmt::format("{}: {}{} is not supported, so it was only sampled", stop.place.text(), stop.text,
                          stop.text.find("`, wh") == std::string::npos ? "" : ",");
      meets_unsupported = true;
    }
  }
}

void Findings::note_unconfirmed(const Product& product, const Claim& claim, const smt::Answer& answer,
                                const std::string& absence) {
  note_stop(claim, answer.model);
  if (meets_unsupported) return;
  std::string shown_input = "a very long input";
  try {
    if (longest_list(product, answer.model) < 1000)
      shown_input = abridged(to_json(product.call(kLegacy, answer.model).args), 200);
  } catch (const smt::TooLarge& problem) {
    doubt = fmt::format("the formulas differ on an input that cannot be run, since {}", problem.what());
    return;
  }
  if (answer.is(smt::Answer::Kind::Doubtful)) {
    doubt =
        "the solver gave no exact answer: they use functions that it does not know, or operations that need a larger "
        "--budget or a narrower domain";
  } else if (!absence.empty()) {
    doubt = fmt::format("the formulas differ on {}, but the legacy cannot run to confirm it", shown_input);
  } else {
    doubt = fmt::format("the formulas differ on {}, but running both programs on it showed no difference that counts",
                        shown_input);
  }
}

void Findings::finish(const Setting& setting, const Pair& pair, const Options& options, Rig& rig,
                      const Product& product, const Claim& predictor, Trials& trials) {
  const auto may_be_unreached = [](const Half& half) { return half.needs_object && !half.definition.takes_any_state; };
  if (difference && std::ranges::any_of(pair.halves, may_be_unreached)) {
    fault = fmt::format("they differ on {}, but no object may ever be in that state; record and verify its class",
                        abridged(to_json(difference->calls[kLegacy].args), 300));
    difference = nullptr;
  }
  check = trials.check(difference);
  check.scope = {{"domain", product.describe()}};
  add_exclusions(check, product, predictor, trials);
  add_assumptions(check, pair, options);
  if (difference && !check.differences.empty()) {
    Difference& shown = check.differences[0];
    std::string more = advice(setting, pair, options, shown, *difference);
    if (const std::string_view level = severity(shown.legacy.record(), shown.replacement.record()); !level.empty()) {
      set(check.scope, "severity", level);
      more = level == "low"      ? "Severity low: only logging or metrics differ. To leave them out, give "
                                   "--non-blocking-tags logging,metrics."
             : level == "medium" ? "Severity medium: a call is made under another condition."
                                 : "Severity high: the order or the arguments of calls differ.";
    }
    shown.hint += (shown.hint.empty() || more.empty() ? "" : " ") + more;
    return;
  }
  const fs::path& file = pair.halves[kLegacy].file;
  const std::string& language = rig.translator().head().language;
  if (ir::front_end_of(file, language) != pair.halves[kLegacy].front_end) {
    fault = fmt::format("{}: it runs as {}; say so with `language:` in boundary.yml", shown(file), language);
  }
  for (const Sample& sample : trials.samples()) {
    if (method.empty() && (sample.predicted[kLegacy].stop || sample.predicted[kReplacement].stop)) {
      for (const symbolic::Prediction& predicted : sample.predicted) note_stop(predictor, predicted.state);
    }
  }
  if (!rig.absence().empty()) {
    set(check.scope, "oracle", "bundle");
    check.assumptions.push_back(
        "The legacy cannot run, so its translation was validated only on the bundle's examples: " + rig.absence());
  }
  if (method.empty() && depth > 0) set(check.scope, "depth", depth);
  if (method.empty() && depth > 0 && !meets_unsupported) {
    doubt = fmt::format(
        "no difference within {} passes of each loop or levels of recursion, and no invariant was found to go further; "
        "narrow the domain with --min and --max, or raise --budget",
        depth);
  }
  if (doubt.empty())
    doubt = "the solver gave no answer in time; raise --budget, or narrow the domain with --min and --max";
  if (!product.obstacle.empty() || !fault.empty() || method.empty()) {
    check.reason = !product.obstacle.empty()                                                      ? product.obstacle
                   : fault.empty() || (meets_unsupported && std::ranges::count(validated, 0) > 0) ? doubt
                                                                                                  : fault;
    return;
  }
  set(check.scope, "method", method);
  if (!encoding.empty()) set(check.scope, "encoding", encoding);
  set(check.scope, "validated", std::min(validated[kLegacy], validated[kReplacement]));
  if (solver_made > 0) set(check.scope, "solver_made", solver_made);
  if (branches_unreached > 0) set(check.scope, "borders_not_validated", branches_unreached);
  if (assumes_termination) check.assumptions.emplace_back("Both functions terminate.");
}

}  // namespace understudy::f4
