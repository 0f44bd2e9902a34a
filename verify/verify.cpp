#include "verify/verify.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/inputs.hpp"
#include "bundles/secrets.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"
#include "search/contract_oracle.hpp"
#include "search/live_oracle.hpp"
#include "verify/effect_runner.hpp"
#include "verify/model_runner.hpp"
#include "verify/search_runners.hpp"

namespace understudy {
namespace {

const std::vector<std::string> kRunners = {"replay", "property", "model", "differential"};

std::vector<std::string> named_runners(const VerifyOptions& options) {
  std::vector<std::string> named;
  for (const std::string& list : options.runners) {
    for (const std::string& name : split(list, ',')) {
      if (std::ranges::count(kRunners, trimmed(name)) == 0)
        fail("--runners: there is no runner \"{}\"{}", name, suggestion(name, kRunners));
      named.emplace_back(trimmed(name));
    }
  }
  if (named.empty() && !options.old_command.empty()) named.emplace_back("differential");
  if (std::ranges::count(named, "differential") == 0 && !(options.inputs.empty() && options.old_command.empty()))
    fail("--inputs and --old-command are for `--runners differential`");
  return named;
}

Program command_program(const std::string& command, std::string option) {
  return {.form = Program::Form::Command,
          .words = {"sh", "-c", command},
          .root = fs::current_path(),
          .place = std::move(option)};
}

Check cannot_run(std::string runner, std::string level, std::string reason) {
  return {.name = runner, .level = std::move(level), .runner = std::move(runner), .reason = std::move(reason)};
}

void add_inputs(const fs::path& path, const Head& head, Grounds& grounds) {
  InputsReader reader(path, head);
  std::vector<Example> examples;
  for (std::vector<Example> calls; reader.next_calls(calls, 1024); calls.clear())
    std::ranges::move(calls, std::back_inserter(examples));
  std::ranges::move(reader.traces(), std::back_inserter(examples));
  if (examples.empty()) fail("{} holds no calls", shown(path));
  for (Example& example : examples) {
    redact_inputs(example, head, {});
    grounds.add(std::move(example), true);
  }
}

std::vector<Check> differential(const Project& project, const VerifyOptions& options, ReplacementRun& run,
                                const std::vector<Ground>& grounds) {
  std::string absence;
  const std::unique_ptr<Host> legacy =
      options.old_command.empty()
          ? find_legacy(project, run, absence)
          : std::make_unique<Host>(with_options({"the legacy",
                                                 command_program(options.old_command, "--old-command"),
                                                 run.translator.head().subjects,
                                                 {},
                                                 {},
                                                 Seconds(options.run.timeout)},
                                                options.run));
  if (legacy) return check_against(*legacy, run, grounds);
  return {cannot_run(
      "differential", "f1",
      fmt::format("it needs the legacy, which is gone ({}); give --old-command, or leave this runner out", absence))};
}

// They need a learned model of the replacement, which takes longer than a replay.
void list_temporal_rules(const Project& project, std::vector<Gap>& gaps) {
  if (!fs::exists(project.boundary)) return;
  const YamlNode document = YamlNode::parse(read_file(project.boundary), shown(project.boundary));
  for (const YamlNode& subject : document["temporal"].members()) {
    if (subject.items().empty()) continue;
    gaps.push_back({"temporal", subject.key(), "",
                    fmt::format("not checked: {} in {}", counted(subject.items().size(), "`temporal:` rule"),
                                shown(project.boundary)),
                    "run `understudy prove --level f3`"});
  }
}

// Two commands and their inputs are all that is needed.
Report compare_commands(const Project& project, const VerifyOptions& options) {
  const Head head{.subjects = subjects_in_inputs(options.inputs)};
  Grounds grounds;
  add_inputs(options.inputs, head, grounds);
  ReplacementRun run(project, options.run, head, {.replacement = command_program(options.new_command, "--new-command")},
                     1);
  Report report = run.report(differential(project, options, run, grounds.take()));
  report.legacy = options.old_command;
  report.replacement = options.new_command;
  report.seed = options.run.seed;
  return report;
}

}  // namespace

Report verify(const Project& project, const VerifyOptions& options) {
  const std::vector<std::string> named = named_runners(options);
  const Shard shard = Shard::parse(options.shard);
  if (shard && !options.old_command.empty())
    fail("--shard splits a bundle's work, and so does not go with --old-command");
  const bool commands = !options.old_command.empty() && !options.new_command.empty() && named.size() == 1;
  if (commands && !options.inputs.empty()) return compare_commands(project, options);
  if (commands && !fs::exists(project.spec)) fail("--old-command needs calls to start from; give --inputs FILE");
  const auto is_named = [&](std::string_view runner) { return std::ranges::count(named, runner) > 0; };

  ComparisonRun run(project, options.run,
                    options.new_command.empty() ? Program() : command_program(options.new_command, "--new-command"));
  std::vector<Check> checks;
  const auto add = [&](std::vector<Check> more) { std::ranges::move(more, std::back_inserter(checks)); };
  std::optional<ReplayShare> share;
  if (named.empty() || is_named("replay"))
    add(replay_bundle(run, share.emplace(ReplayShare{.fail_under = options.fail_under}), shard));
  // A search follows its own earlier steps, so each of the other runners is one unit.
  const auto is_here = [&](const std::string& runner, const std::string& level) {
    const bool here = shard.holds(std::ranges::find(kRunners, runner) - kRunners.begin());
    if (!here) leave_to_other_shards(checks.emplace_back(cannot_run(runner, level, "")));
    return here;
  };

  const std::vector<Contract> contracts = promises_of(run.bundle.head(), options.promote_invariants);
  const bool properties = !contracts.empty() && (named.empty() || is_named("property"));
  const bool invents = properties || is_named("differential");
  Grounds collected;
  if (!options.inputs.empty()) add_inputs(options.inputs, run.bundle.head(), collected);
  if (invents) collected.add(run.bundle);
  const std::vector<Ground> grounds = collected.take();
  if (properties) {
    if (is_here("property", "f1")) add(check_properties(run, grounds, contracts));
  } else if (is_named("property") && is_here("property", "f1")) {
    add({cannot_run("property", "f1",
                    "the bundle has no `ensures` or `raises` contract; declare one in boundary.yml, or give "
                    "--promote-invariants")});
  }
  const bool models = named.empty() ? !run.bundle.head().models.empty() : is_named("model");
  if (models && is_here("model", "f3")) add(check_models(run, is_named("model")));
  if (is_named("differential") && is_here("differential", "f1")) add(differential(project, options, run, grounds));
  Report notes;
  if (named.empty()) add(check_effects(run, project.root, notes));
  list_temporal_rules(project, notes.gaps);

  Report report = run.report(std::move(checks));
  std::ranges::move(notes.gaps, std::back_inserter(report.gaps));
  std::ranges::move(notes.assumptions, std::back_inserter(report.assumptions));
  report.replay = share;
  if (shard)
    shard.mark(report, source_hash(run.host),
               terms_hash(project, fmt::format("{} {}", joined(named, ","), options.promote_invariants)));
  if (invents) report.seed = options.run.seed;
  return report;
}

}  // namespace understudy
