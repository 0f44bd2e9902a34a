#include "prove/check/effects.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/effects/leaks.hpp"

namespace understudy {
namespace {

using namespace effects;
using Severity = Diagnostic::Severity;

class FunctionCheck {
 public:
  FunctionCheck(const Analysis& analysis, const Function& function, const CheckOptions& options)
      : analysis_(analysis), function_(function), options_(options), facts_(analysis.facts(function)) {}

  Judgement judge(EffectBaseline& baseline, Uses& uses) && {
    const Summary& summary = analysis_.of(function_);
    // An anonymous function that something calls counts there.
    const bool listed =
        function_.outer ? function_.is_named || !summary.is_called
                        : !facts_.empty() || std::ranges::all_of(function_.module->functions, [&](const Function& one) {
                            return &one == &function_ || one.is_class || !one.has_body;
                          });
    const bool has_bound = function_.bound && function_.has_body;
    const bool assured = !options_.assurance.empty() && listed && function_.has_body;
    if (has_bound) hold_to(*function_.bound);
    if (has_bound || assured) report_unknown(assured);
    if (assured) assure();
    report_leaks(has_bound || !options_.infer ? Severity::Violated : Severity::Warning, uses);
    const bool inferred = options_.infer && listed && function_.has_body;
    if (inferred) std::ranges::move(baseline.add(analysis_, function_), std::back_inserter(diagnostics_));
    Check check;
    const bool failed = std::ranges::any_of(diagnostics_, [](const Diagnostic& one) {
      return one.severity == Severity::Violated || one.severity == Severity::Unproved;
    });
    if (has_bound || assured || inferred || failed) check = described(inferred);
    return {function_.module->path, std::move(check), std::move(diagnostics_)};
  }

 private:
  void say(Severity severity, std::string rule, Node node, std::string message) {
    diagnostics_.push_back(
        {severity, std::move(rule), {function_.module->path, node.line(), node.column(), std::move(message)}});
  }
  void say(Severity severity, std::string rule, const Fact& fact, const std::string& predicate) {
    const std::string message = function_.name + " " + predicate;
    if (said_.insert(message).second)
      diagnostics_.push_back(diagnostic_of(analysis_, fact, severity, std::move(rule), message));
  }

  void hold_to(const Bound& bound) {
    std::vector<bool> used(bound.allowances.size());
    for (const Fact* fact : facts_) {
      if (fact->kind == Fact::Kind::Pending || fact->kind == Fact::Kind::Unknown) used.assign(used.size(), true);
      if (fact->kind != Fact::Kind::Effect) continue;
      Fit best = Fit::No;
      for (size_t i = 0; i < used.size(); ++i) {
        const Fit found = fit(fact->effect, bound.allowances[i], function_.module->path);
        used[i] = used[i] || found != Fit::No;
        best = std::max(best, found);
      }
      if (best == Fit::No)
        say(Severity::Violated, "undeclared-effect", *fact,
            "has " + fact->effect.text() + ", which it does not declare");
      if (best == Fit::Unsure) report_scope(*fact);
    }
    for (size_t i = 0; i < used.size(); ++i) {
      if (used[i]) continue;
      const std::string message =
          fmt::format("{} declares {}, and does not use it", function_.name, bound.allowances[i].name);
      diagnostics_.push_back(
          {Severity::Warning, "unused-effect", {function_.module->path, bound.line, bound.column, message}});
    }
  }

  void report_scope(const Fact& fact) {
    say(Severity::Unproved, "unknown-scope", fact, "has " + fact.effect.name + " with a scope that is not known");
  }

  void report_unknown(bool with_scopes) {
    for (const Fact* fact : facts_) {
      if (fact->kind == Fact::Kind::Pending || fact->kind == Fact::Kind::Unknown)
        say(Severity::Unproved, "unknown-call", *fact,
            "reaches something whose effects are unknown: " + fact->effect.name);
      if (with_scopes && fact->effect.is_computed()) report_scope(*fact);
    }
  }

  void assure() {
    if (options_.assurance != "no-unknown" && function_.is_named && !function_.bound)
      say(Severity::Unproved, "assurance", function_.node, function_.name + " does not declare its effects");
    for (const Fact* fact : facts_) {
      if (options_.assurance == "verified" && fact->kind == Fact::Kind::Trusted)
        say(Severity::Unproved, "assurance", *fact, "takes " + fact->effect.name + " on trust");
    }
  }

  void report_leaks(Severity severity, Uses& uses) {
    const auto grade = [&](const Leak& leak) {
      return leak.is_certain || severity == Severity::Warning ? severity : Severity::Unproved;
    };
    for (const Leak& leak : floating_promises(function_, analysis_.table(), uses)) {
      say(grade(leak), "floating-promise", leak.at->node,
          fmt::format("the promise from {} {} neither awaited, returned nor handled{}", callee_text(*leak.at),
                      leak.is_certain ? "is" : "may be",
                      leak.exit ? fmt::format(" when it is lost on line {}", leak.exit.line()) : ""));
    }
    for (const Leak& leak : unreleased_resources(function_, analysis_)) {
      say(grade(leak), "unreleased-resource", leak.at->node,
          fmt::format("what {} opens {} released {}", callee_text(*leak.at), leak.is_certain ? "is not" : "may not be",
                      !leak.exit ? "at the end of " + function_.name
                      : leak.exit == leak.at->node
                          ? "before it opens another"
                          : fmt::format("if {} returns or fails on line {}", function_.name, leak.exit.line())));
    }
  }

  Check described(bool inferred) {
    std::set<std::string> found, unknown;
    Check check{.name = function_.name, .level = "f4", .runner = "effects", .cases = 1};
    for (const Fact* fact : facts_) {
      if (fact->kind == Fact::Kind::Effect) found.insert(fact->effect.text());
      if (fact->kind == Fact::Kind::Pending || fact->kind == Fact::Kind::Unknown) unknown.insert(fact->effect.name);
    }
    std::vector<std::string> parts(found.begin(), found.end());
    const std::vector<std::string> calls(unknown.begin(), unknown.end());
    check.scope = {{"effects", Value::from_strings(parts)}, {"unknown", Value::from_strings(calls)}};
    if (analysis_.of(function_).guesses)
      check.assumptions.emplace_back("On a value of unknown type, a method such as `map` is the built-in one.");
    if (function_.bound)
      check.assumptions.emplace_back(
          "Accessors, operators and conversions that the sources do not define have no effect.");
    if (!calls.empty()) parts.push_back("unknown (" + joined(calls, ", ") + ")");
    if (inferred && options_.baseline.empty() && options_.new_baseline.empty())
      say(Severity::Note, "inferred", function_.node,
          function_.name + ": " + (parts.empty() ? "none" : joined(parts, " | ")));
    return check;
  }

  const Analysis& analysis_;
  const Function& function_;
  const CheckOptions& options_;
  std::vector<const Fact*> facts_;
  std::vector<Diagnostic> diagnostics_;
  std::set<std::string> said_;
};

// A call of one of the program's own functions is resolved, whatever that function goes on to call.
bool is_open_call(const Op& op) {
  if (op.kind != Op::Kind::Call) return false;
  const Values& callees = op.in[0]->cell.values;
  return callees.empty() || std::ranges::any_of(callees, [](const Atom& atom) {
           return atom.kind != Atom::Kind::Function || !atom.site->target->has_body;
         });
}

Judgement unknown_share(const Analysis& analysis, size_t inputs) {
  uint64_t calls = 0, unknown = 0, given = 0;
  for (size_t i = 0; i < inputs; ++i) {
    for (const Function& function : analysis.modules()[i].functions) {
      std::map<const Op*, bool> open;  // whether it is only of something that callers supply
      for (const Fact& fact : analysis.of(function).facts) {
        if (fact.kind == Fact::Kind::Pending && !fact.hook) open[fact.at] = true;
      }
      for (const auto& [op, name] : analysis.of(function).unknown) {
        if (!name.starts_with(kImplicit)) open[op] = false;
      }
      calls += std::ranges::count(function.ops, Op::Kind::Call, &Op::kind);
      for (const auto& [op, is_given] : open) {
        unknown += is_open_call(*op) ? 1 : 0;
        given += is_open_call(*op) && is_given ? 1 : 0;
      }
    }
  }
  const double share = 100.0 * static_cast<double>(unknown) / static_cast<double>(std::max<uint64_t>(calls, 1));
  const std::string message =
      fmt::format("in {}, {} of {} ({:.1f}%) could not be resolved; {} of those depend on an argument",
                  counted(inputs, "file"), unknown, counted(calls, "call"), share, given);
  const Module& last = analysis.modules()[inputs - 1];
  return {last.path, {}, {{Severity::Note, "unknown-share", {last.path, last.source.root().last_line(), 1, message}}}};
}

// What keeps a whole file from its profile, or from its bounds.
Judgement shortfall(const CheckedFile& file, const CheckOptions& options) {
  Judgement judgement{file.path};
  const auto add = [&](int line, int column, std::string message) {
    judgement.check = {.name = shown(file.path), .level = "f4", .runner = "assurance"};
    judgement.diagnostics.push_back({Severity::Unproved, "assurance", {file.path, line, column, std::move(message)}});
  };
  bool wants_effects = !options.assurance.empty();
  for (const Directive& one : file.directives) {
    wants_effects = wants_effects || one.name.ends_with("effect");
    if (options.assurance == "verified" && is_among(one.name, {"assume", "skip", "extern"}))
      add(one.line, one.column, "`" + one.name + "` is taken on trust");
  }
  if (wants_effects && family_of(file.path).empty())
    add(1, 1, "effects are inferred only for TypeScript, JavaScript, Python and Ruby");
  return judgement;
}

std::vector<Judgement> check_effects(const std::vector<CheckedFile>& files, const CheckOptions& options) {
  Settings settings{options.effect_table.empty() ? default_table(options.root) : options.effect_table};
  settings.inputs_only = true;
  if (!options.tsconfig.empty()) settings.config = Tsconfig::read(options.tsconfig);
  std::vector<Judgement> judgements;
  std::map<std::string_view, std::vector<Input>> families;
  for (const CheckedFile& file : files) {
    judgements.push_back(shortfall(file, options));
    if (!family_of(file.path).empty()) families[family_of(file.path)].push_back({file.path, file.source});
  }
  EffectBaseline baseline(options);
  for (const auto& [family, inputs] : families) {
    const Analysis analysis(inputs, settings);
    for (size_t i = 0; i < inputs.size(); ++i) {
      Uses uses;
      for (const Function& function : analysis.modules()[i].functions) {
        if (!function.is_class && !function.is_implied)
          judgements.push_back(FunctionCheck(analysis, function, options).judge(baseline, uses));
      }
    }
    if (options.infer) judgements.push_back(unknown_share(analysis, inputs.size()));
  }
  baseline.write();
  return judgements;
}

}  // namespace

Diagnostic diagnostic_of(const Analysis& analysis, const Fact& fact, Severity severity, std::string rule,
                         std::string message) {
  std::vector<Remark> steps;
  for (Step& step : analysis.chain(fact)) steps.push_back({step.file, step.line, step.column, std::move(step.text)});
  Remark remark = steps.front();
  remark.message = std::move(message);
  return {severity, std::move(rule), std::move(remark), std::move(steps)};
}

std::vector<CheckJob> effect_jobs(const std::vector<CheckedFile>& files, const CheckOptions& options) {
  return {[&] { return check_effects(files, options); }};
}

}  // namespace understudy
