#include "search/contract_oracle.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/secrets.hpp"
#include "bundles/text.hpp"
#include "search/invent/inventor.hpp"
#include "search/likeness.hpp"

namespace understudy {
namespace {

struct Breach {
  std::string contract, cause;
};

bool holds_or_false(const Expression& expression, const std::vector<Binding>& bindings) try {
  return expression.holds(bindings);
} catch (const Error&) {
  return false;
}

class ContractOracle final : public Oracle {
 public:
  ContractOracle(std::vector<Contract> contracts, const ReplacementRun& run)
      : contracts_(std::move(contracts)),
        program_(run.host, run.options.jobs, std::nullopt),
        translator_(run.translator) {
    for (const fs::path& file : files_of(run.host, *program_.sessions(true)[0])) dictionary.add_source(file);
    dictionary.add_contracts(translator_.head().declared.contracts);
    dictionary.add_contracts(contracts_);
  }

  std::vector<Examined> examine(std::vector<Example> examples, bool cover) override {
    if (cover) program_.will_cover(examples, translator_);
    std::vector<Run> runs = run_all(examples, program_.sessions(cover || !screening_), translator_, cover);
    std::vector<Examined> all;
    all.reserve(examples.size());
    for (size_t i = 0; i < examples.size(); ++i) all.push_back(judged(std::move(examples[i]), std::move(runs[i])));
    return all;
  }

  Matched screen(const Feed& next, const Listener& listener) override {
    screening_ = true;
    for (std::vector<Example> examples; next(examples, program_.host.is_per_call() ? 32 : 1024);) {
      std::vector<Examined> examined = examine(std::exchange(examples, {}), false);
      listener(examined);
    }
    screening_ = false;
    return {0, std::vector<uint64_t>(translator_.routes().size())};
  }

  void set_deadline(Clock::time_point deadline) override { program_.set_deadline(deadline); }
  std::vector<const Sessions*> sessions() const override { return program_.started(); }

 private:
  // `applied` is set if any contract says what this call should have done.
  std::optional<Breach> breach_in(const Call& call, const Observation& seen, bool& applied) const {
    const Route& route = translator_.route(call);
    const Value args = call.args;
    const Value kwargs = call.kwargs;
    const Value* error = find(seen, "error");
    const std::vector<Binding> bindings{{"args", &args}, {"kwargs", &kwargs}, {"result", find(seen, "return")}};
    std::optional<Breach> unraised;
    for (const Contract& contract : contracts_) {
      for (size_t i = 0; i < contract.raises.size() && applies_to(contract.op, route.name); ++i) {
        const auto& [when, type, from] = contract.raises[i];
        if (!holds_or_false(when, bindings)) continue;
        applied = true;
        const auto mapped = route.how.errors.find(type);
        const auto is_it = [&](const std::string& name) { return error && (*error)["type"] == name; };
        if (is_it(type) || (mapped != route.how.errors.end() && std::ranges::any_of(mapped->second, is_it)))
          return std::nullopt;
        if (!unraised)
          unraised = {fmt::format("raises {} when {}", type, when.text()),
                      error ? "if this error means the same, map it under `errors:` in adapter.yml" : ""};
      }
    }
    if (unraised || error) return unraised;
    for (const Contract& contract : contracts_) {
      for (size_t i = 0; i < contract.guarantees.size() && applies_to(contract.op, route.name); ++i) {
        applied = true;
        try {
          if (!contract.guarantees[i].holds(bindings)) return Breach{contract.guarantees[i].text()};
        } catch (const Error& cause) {
          return Breach{contract.guarantees[i].text(), cause.what()};
        }
      }
    }
    return std::nullopt;
  }

  Examined judged(Example example, Run run) const {
    Examined examined{.coverage = coverage_of(run)};
    Trial& trial = examined.trial = {std::move(example), std::move(run)};
    size_t reached = 0;
    for (; reached < trial.run.seen.size() && !examined.unusable; ++reached) {
      Step& step = trial.example.steps[reached];
      Observation& seen = trial.run.seen[reached];
      step.seen = seen;
      // With the legacy gone, nothing says that it would have finished, or done without that answer.
      if (find(seen, "hang") || find(seen, "denied")) {
        examined.unusable = {find(seen, "hang") ? Unusable::Cause::Hang : Unusable::Cause::Denied, step.call,
                             failure_phrase(seen[0].value), true};
      } else if (!trim_answers(step) || find(trial.run.extras[reached], "refused")) {
        examined.unusable = {Unusable::Cause::Unanswered, step.call,
                             "could not be called, or made a call that no recorded answer fits", true};
      }
      if (examined.unusable) break;
      bool applied = false;
      const std::optional<Breach> breach =
          find(seen, "crash") ? Breach{"returns or raises"} : breach_in(step.call, seen, applied);
      Outcome& outcome = trial.outcomes.emplace_back(Outcome{.unpromised = !breach && !applied});
      if (breach) {
        redact_outputs(seen, step.call, translator_.head(), {});
        step.seen = {{"contract", breach->contract}};
        outcome.mismatches.push_back(broken_contract(breach->contract, breach->cause, seen));
      }
      if (breach || (step.call.op == kNew && find(seen, "error"))) trial.run.seen.resize(reached + 1);
    }
    trial.example.steps.resize(reached);
    trial.run.seen.resize(reached);
    return examined;
  }

  std::vector<Contract> contracts_;
  Sandboxed program_;
  const Translator& translator_;
  bool screening_ = false;
};

}  // namespace

std::vector<Contract> promises_of(const Head& head, bool promote) {
  std::vector<Contract> contracts;
  std::ranges::copy_if(head.declared.contracts, std::back_inserter(contracts), [](const Contract& contract) {
    return !contract.guarantees.empty() || !contract.raises.empty();
  });
  for (size_t i = 0; promote && i < head.invariants.size(); ++i)
    contracts.push_back(
        {.op = head.invariants[i].op, .guarantees = {Expression(head.invariants[i].holds, result_names())}});
  return contracts;
}

bool has_contract(const std::vector<Contract>& contracts, std::string_view operation) {
  return std::ranges::any_of(contracts, [&](const Contract& contract) { return applies_to(contract.op, operation); });
}

std::unique_ptr<Oracle> contract_oracle(std::vector<Contract> contracts, const ReplacementRun& run) {
  return std::make_unique<ContractOracle>(std::move(contracts), run);
}

}  // namespace understudy
