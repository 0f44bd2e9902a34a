#include "record/record.hpp"

#include <algorithm>
#include <atomic>

#include "adapters/legacy.hpp"
#include "bundles/error.hpp"
#include "bundles/inputs.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "record/driver.hpp"
#include "record/explore.hpp"
#include "record/invocations.hpp"
#include "record/learn.hpp"
#include "record/merge.hpp"
#include "record/recheck.hpp"
#include "record/test_names.hpp"
#include "record/unobserved.hpp"
#include "record/unreached.hpp"
#include "reports/gap_lines.hpp"
#include "search/comparison_run.hpp"
#include "search/replay.hpp"

namespace understudy {
namespace {

// A server need not say what it has, so what the inputs call stands in where the boundary lists nothing.
void add_operations_from(const fs::path& inputs, Head& head) {
  const auto open_ended = [](const Subject& subject) { return subject.operations.empty(); };
  const auto unlisted = [&](const Subject& subject) { return open_ended(subject) || !subject.find(kNew); };
  if (std::ranges::none_of(head.subjects, unlisted)) return;
  const std::vector<Subject> called = subjects_in_inputs(inputs);
  for (Subject& subject : head.subjects) {
    const Subject* used =
        head.subjects.size() == 1 && called.size() == 1 ? called.data() : find_subject(called, subject.name);
    if (used && open_ended(subject)) subject.operations = used->operations;
    if (used && used->find(kNew) && !subject.find(kNew)) subject.operations.push_back({.name = std::string(kNew)});
    if (open_ended(subject))
      fail("{}: {} lists no `operations:`, and {} calls none", subject.place, subject.name, shown(inputs));
  }
}

class Recording {
 public:
  Recording(const Boundary& boundary, const RecordOptions& options)
      : options_(options),
        legacy_(with_options(legacy_launch(boundary, Seconds(options.run.timeout)), options.run)),
        greeting_(legacy_.open()->greeting),
        head(describe_legacy(boundary, greeting_)),
        intake_(head, examples, gaps_, std::max<size_t>(core_count(), options.run.jobs)) {
    if (!legacy_.has_shim() && !options.inputs.empty()) add_operations_from(options.inputs, head);
    check_names(head.declared, head.subjects);
    if (boundary.legacy.form == Program::Form::CommandLine) {
      head.assumptions.emplace_back(
          "Of what the program leaves in its folder, only the contents of files and the targets of links count: "
          "modes, owners, times and empty folders are not observed.");
    }
  }

  uint64_t run_inputs() {
    Launch launch = legacy_.launch();
    launch.live = true;
    const Host live(launch);
    InputsReader reader(options_.inputs, head);
    std::error_code unknown_size;
    const Sessions sessions = live.open(options_.run.jobs, fs::file_size(options_.inputs, unknown_size) / 40);
    const Translator translator(head, launch.program, sessions[0]->greeting);
    std::atomic<uint64_t> calls = 0;
    const auto take = [&](Example& example, Run& run, size_t thread) {
      calls += example.steps.size();
      intake_.take(std::move(example), std::move(run), thread, false);
    };
    run_examples({[&](std::vector<Example>& next, size_t limit) { return reader.next_calls(next, limit); }, take},
                 sessions, translator);
    run_examples({feed_of(reader.traces()), take}, sessions, translator);
    if (calls == 0) fail("nothing was recorded: {} holds no calls", shown(options_.inputs));
    return calls;
  }

  Driven run_driver(const Command& driver) {
    if (legacy_.launch().program.form == Program::Form::CommandLine)
      return drive_invocations(legacy_, driver, head, intake_, gaps_, options_.run.jobs);
    Driven driven = drive(legacy_, driver, head, intake_, gaps_);
    if (driven.calls > 0) return driven;
    const std::string ending = driven.failure.empty() ? "" : fmt::format("it {}, and ", driven.failure);
    if (!driven.loaded) {
      fail(
          "nothing was recorded from `{}`: {}none of its processes loaded {}. Check that it uses those very files and "
          "not a "
          "copy, and that it does not clear the environment",
          joined(driver.words, " "), ending, legacy_.launch().program.description());
    }
    fail(
        "nothing was recorded from `{}`: {}although it loaded the legacy, it called no operation of {}. Check "
        "`target:` and `operations:`",
        joined(driver.words, " "), ending, joined(subject_names(head.subjects), " or "));
  }

  void finish() {
    run_again(intake_.flush());
    run_again(intake_.recall());
    examples.sort();
    hide_in_test_names(examples, intake_.secrets());
    recheck(examples, legacy_, head, options_.run.jobs, gaps_, Inputs::Real);
    std::vector<Gap> conflicts;
    examples.resolve_conflicts(head.declared.rules, conflicts);
    if (examples.size() > 0) widen();
    head.gaps = gaps_.sorted();
    head.gaps.insert(head.gaps.end(), conflicts.begin(), conflicts.end());
    if (examples.size() == 0) fail("nothing was recorded, because every call was left out:\n{}", gap_lines(head.gaps));
  }

  std::string explored_lines;
  std::string exploring;  // what came of it, as a sentence

 private:
  void run_again(std::vector<Example> altered) {
    if (altered.empty()) return;
    const Sessions sessions = legacy_.open(options_.run.jobs, altered.size());
    const auto take = [&](Example& example, Run& run, size_t thread) {
      intake_.take(std::move(example), std::move(run), thread, true);
    };
    run_examples({feed_of(std::move(altered)), take}, sessions,
                 Translator(head, legacy_.launch().program, sessions[0]->greeting));
    intake_.flush();
  }

  void widen() {
    Grounds collected;
    for (size_t i = 0; i < examples.size(); ++i) collected.add(examples[i]);
    const std::vector<Ground> grounds = collected.take();
    ExampleSet found;
    Explored explored;
    if (options_.explore > 0) {
      explored = explore(grounds, legacy_, head, options_.run, Seconds(options_.explore), found, gaps_);
      head.gaps = gaps_.sorted();
      Learning learning = learn_models(grounds, legacy_, head, options_, gaps_);
      head.models = std::move(learning.models);
      exploring = learning.summary;
      for (const Example& example : learning.examples) found.add(explored.covering.emplace_back(example));
    }
    if (legacy_.measures_coverage())
      head.coverage = list_unreached(grounds, collected.sampled, explored.covering, legacy_,
                                     Translator(head, legacy_.launch().program, greeting_), gaps_);
    found.sort();
    list_unobserved({&examples, &found}, gaps_);
    if (found.size() == 0) return;
    recheck(found, legacy_, head, options_.run.jobs, gaps_, Inputs::Invented);
    exploring.insert(0, fmt::format("Explored {} with the seed {}, and kept {}.\n", counted(explored.calls, "call"),
                                    options_.run.seed, counted(found.size(), "example")));
    for (size_t i = 0; i < found.size(); ++i) explored_lines.append(found[i]) += '\n';
  }

  const RecordOptions& options_;
  Host legacy_;
  Greeting greeting_;
  GapList gaps_;

 public:
  Head head;
  ExampleSet examples;

 private:
  Intake intake_;
};

}  // namespace

Recorded record(const Project& project, const RecordOptions& options) {
  Boundary boundary = load_boundary(project);
  boundary.legacy.require_instead(options.run.require);
  const bool own_driver = !options.driver.empty();
  if (own_driver) boundary.driver = options.driver;
  const bool driving = own_driver || options.inputs.empty();
  if (driving && boundary.driver.empty()) {
    fail("there is nothing to run; give a command after --, or --inputs FILE, or add `driver:` to {}",
         shown(project.boundary));
  }

  Recording recording(boundary, options);
  Driven driven;
  if (driving) driven = recording.run_driver({boundary.driver, own_driver ? fs::current_path() : boundary.legacy.root});
  if (!options.inputs.empty()) driven.calls += recording.run_inputs();
  recording.finish();

  Recorded recorded{fmt::format("Recorded {} as {}.\n{}", counted(driven.calls, "call"),
                                counted(recording.examples.size(), "example"), recording.exploring)};
  recording.examples.add_lines(std::move(recording.explored_lines));
  recording.examples.sort();
  const Descriptor lock = lock_folder(project.corpus.parent_path());
  if ((options.append || driven.lost_calls || !driven.failure.empty()) && fs::exists(project.corpus))
    merge_corpus(project.corpus, recording.head, recording.examples);
  save_corpus(project.corpus, recording.head, recording.examples);
  recorded.summary += fmt::format("{} now holds {}.\n{}Next: understudy synthesize\n", shown(project.corpus),
                                  counted(recording.examples.size(), "example"), gap_lines(recording.head.gaps));
  if (!driven.failure.empty()) {
    recorded.driver_failure = fmt::format(
        "the driver {}, so it may not have made all its calls; those it made were added to the corpus", driven.failure);
  }
  return recorded;
}

}  // namespace understudy
