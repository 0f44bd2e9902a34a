#include "prove/pr/review.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"
#include "bundles/ids.hpp"
#include "bundles/text.hpp"
#include "search/gained_effect.hpp"

namespace understudy::pr {
namespace {

using Is = Affected::Is;

constexpr size_t kShortCommit = 12;

// As the prover names a function.
Check check_for(const Affected& function) {
  const fs::path& file = function.file.before.empty() ? function.file.after : function.file.before;
  const bool has_owner = function.name.find('.') != std::string::npos;
  return {.name = function.name.empty() ? file.string()
                  : has_owner           ? function.name
                                        : file.stem().string() + "." + function.name,
          .level = "f4",
          .runner = "proof"};
}

Check removal(const Affected& function, WaiverBook& waivers) {
  Check check = check_for(function);
  const uint64_t fingerprint = hash_of(function.file.before.string(), hash_of("removed " + check.name));
  Difference difference{
      .id = to_hex(fingerprint).substr(0, 12),
      .input = Record{{"args", List()}},
      .legacy = Record{{"contract", function.file.before.string() + " exports " + function.name}},
      .replacement = Record{{"error", Record{{"type", "Removed"}, {"message", "it is no longer exported"}}}},
      .fingerprints = {fingerprint}};
  const size_t dot = check.name.rfind('.');
  const Call call{.subject = check.name.substr(0, dot), .op = check.name.substr(dot + 1)};
  const Waiver* waiver = waivers.covering(call, difference.id, fingerprint, false);
  if (waiver) difference.waiver = waiver->id;
  (waiver ? check.waived : check.differences).push_back(difference);
  check.cases = 1;
  return check;
}

// The project's own folder in a copy of the repository, if the file lies in it.
fs::path root_in(const Tree& tree, const fs::path& project, const fs::path& file) {
  const bool within = project != "." && file.string().starts_with(project.string() + "/");
  return within ? tree.folder / project : tree.folder;
}

// The copies are gone when anyone reads the report.
void name_the_sides(Check& check, const Tree& base, const Tree& head) {
  const auto tidy = [&](std::string& text) {
    boost::replace_all(text, shown(base.folder) + "/", "base:");
    boost::replace_all(text, shown(head.folder) + "/", "");
  };
  if (check.reason) tidy(*check.reason);
  std::ranges::for_each(check.assumptions, tidy);
  for (Exclusion& exclusion : check.excluded) tidy(exclusion.reason);
  for (auto* differences : {&check.differences, &check.waived}) {
    for (Difference& difference : *differences) {
      tidy(difference.hint);
      tidy(difference.from);
    }
  }
}

f4::Proofs proved(const Project& project, const RunOptions& run, const f4::Options& options,
                  const std::vector<f4::Pairing>& pairings, const std::vector<Outcome*>& outcomes) {
  try {
    return f4::prove(project, run, options, pairings);
  } catch (const Error& error) {
    // A fault in the configuration is thrown again. One in the only function makes it inconclusive, as one of many is.
    f4::Proofs proofs = f4::prove(project, run, options, {});
    if (outcomes.size() != 1) throw;
    proofs.each = {{check_for(outcomes.front()->function)}};
    proofs.each.front().check.reason = error.what();
    return proofs;
  }
}

// Only where the prover reached no verdict: a proof covers effects too.
void add_gained_effects(Outcome& outcome, const Tree& base, const Tree& head, const Project& project,
                        WaiverBook& waivers, std::vector<Gap>& gaps) {
  const auto& [is, name, file, reason] = outcome.function;
  Check& check = outcome.proof.check;
  const bool readable = !effects::family_of(file.before).empty() && !effects::family_of(file.after).empty();
  if ((is != Is::Changed && is != Is::Method && is != Is::Code) || !readable ||
      check.verdict() != Verdict::Inconclusive)
    return;
  const effects::Settings settings{effects::default_table(project.root)};
  try {
    const effects::Analysis before({{base.folder / file.before}}, settings);
    const effects::Analysis after({{head.folder / file.after}}, settings);
    for (const effects::Gain& gain : effects::gained_effects(before, after, name))
      enter_gain(gain, check, waivers, gaps);
  } catch (const Error& error) {
    check.reason = check.reason.value_or("") + "\nIts effects were not compared: " + error.what();
  }
}

void decide(Outcome& outcome, WaiverBook& waivers) {
  const Affected& function = outcome.function;
  Check& check = outcome.proof.check = function.is == Is::Removed ? removal(function, waivers) : check_for(function);
  outcome.analysed = function.is == Is::Removed;
  check.skipped = function.is == Is::Skipped;
  if (check.skipped || function.is == Is::Unreadable) check.reason = function.reason;
  if (function.is == Is::Code) {
    check.reason =
        fmt::format("{}:{}: this code changed, and is no plain function, so it cannot be proved; record and verify it",
                    function.file.before.string(), function.reason);
  }
  if (function.is == Is::Method) {
    check.reason = function.file.before.string() +
                   ": a change to how an object is made, or to a special or removed method, cannot be proved; record "
                   "and verify its class";
  }
}

}  // namespace

int Review::exit_status() const { return mode == "bugfix" ? 0 : report.exit_status(); }

Review review(const Project& project, const RunOptions& run, f4::Options options, const Request& request) {
  const Repository repository(fs::current_path());
  Review made{"", repository.commit(request.head, "--head"), request.mode};
  made.base = repository.merge_base(repository.commit(request.base, "--base"), made.head);
  const ScratchFolder scratch;
  Tree base{scratch.path() / "base"}, head{scratch.path() / "head"};
  base.files = repository.copy_out(made.base, base.folder);
  head.files = repository.copy_out(made.head, head.folder);
  for (Affected& each : affected_functions(base, head, repository.changes(made.base, made.head))) {
    made.outcomes.push_back({std::move(each)});
  }

  WaiverBook waivers(load_waivers(project.waivers()));
  const fs::path inner = fs::relative(project.root, repository.top());
  std::vector<f4::Pairing> pairings;
  std::vector<Outcome*> paired;
  for (Outcome& outcome : made.outcomes) {
    const auto& [is, name, file, reason] = outcome.function;
    if (is != Is::Changed) {
      decide(outcome, waivers);
      continue;
    }
    pairings.push_back({{base.folder / file.before, name},
                        {head.folder / file.after, name},
                        root_in(base, inner, file.before),
                        root_in(head, inner, file.after)});
    paired.push_back(&outcome);
  }
  options.types_may_be_more = true;
  options.wants_smtlib = !request.artifacts.empty();
  f4::Proofs proofs = proved(project, run, options, pairings, paired);
  for (size_t at = 0; at < paired.size(); ++at) {
    paired[at]->proof = std::move(proofs.each[at]);
    paired[at]->analysed = paired[at]->proof.check.cases > 0 || !paired[at]->proof.check.reason;
  }

  Report& report = made.report = std::move(proofs.report);
  report.legacy = fmt::format("{}, the merge base with {}", made.base.substr(0, kShortCommit), request.base);
  report.replacement = fmt::format("{} ({})", made.head.substr(0, kShortCommit), request.head);
  report.checks.clear();
  for (Outcome& outcome : made.outcomes) {
    add_gained_effects(outcome, base, head, project, waivers, report.gaps);
    name_the_sides(outcome.proof.check, base, head);
    report.checks.push_back(outcome.proof.check);
  }
  std::ranges::copy_if(waivers.uses(), std::back_inserter(report.waivers),
                       [](const WaiverUse& use) { return use.matched > 0; });
  if (std::ranges::all_of(report.checks, &Check::skipped)) {
    // The one case is the comparison of the two commits' code.
    report.checks.push_back({"no function is affected", "f4", "pr", 1});
  }
  return made;
}

}  // namespace understudy::pr
