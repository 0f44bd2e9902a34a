#include "record/discover.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "adapters/legacy.hpp"
#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"
#include "record/driver.hpp"
#include "record/init.hpp"
#include "record/runtimes.hpp"
#include "record/templates.hpp"
#include "reports/gap_lines.hpp"
#include "sources/grammar.hpp"

namespace understudy {
namespace {

constexpr Seconds kTimeout{10};

// While it lives, what a driver prints stays out of the proposal.
class StdoutToStderr {
 public:
  StdoutToStderr() { dup2(STDERR_FILENO, STDOUT_FILENO); }
  StdoutToStderr(const StdoutToStderr&) = delete;
  ~StdoutToStderr() { dup2(saved_.get(), STDOUT_FILENO); }

 private:
  Descriptor saved_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)};
};

Program legacy_of(const Project& project, const DiscoverOptions& options) {
  Program legacy{.root = project.root_of(project.boundary)};
  legacy.require_instead(options.require);
  // A bare name is an installed module, in the language of the driver's interpreter.
  const auto is_module = [](const fs::path& word) {
    return !word.has_parent_path() && !grammar_of(word) && word.extension() != ".jar";
  };
  const std::string interpreter = unversioned(options.driver[0]);
  const bool has_shim = interpreter == "python" || interpreter == "ruby" || interpreter == "node";
  if (has_shim && std::ranges::any_of(legacy.words, is_module)) legacy.language = interpreter;
  legacy.runtime = runtime_of_driver(language_of(legacy), options.driver);
  // The legacy is served from the root, and the driver was named from here.
  if (fs::current_path() != legacy.root && legacy.runtime.size() == 1 &&
      legacy.runtime[0].find('/') != std::string::npos)
    legacy.runtime[0] = fs::absolute(legacy.runtime[0]).lexically_normal();
  return legacy;
}

// A class keeps its name, and `registry` becomes Registry, or Registry2 if that is taken.
std::string name_for(const std::string& target, const std::vector<Subject>& others) {
  std::string wanted = target.substr(target.find_last_of(".:") + 1);
  if (std::isupper(static_cast<unsigned char>(wanted[0])) == 0) wanted = capitalised(wanted, "Subject");
  std::string name = wanted;
  for (int number = 2; find_subject(others, name); ++number) name = wanted + std::to_string(number);
  return name;
}

// Every subject that there could be, without operations.
std::vector<Subject> candidates(Boundary boundary, const std::vector<std::string>& targets) {
  std::vector<Subject> subjects;
  const auto add = [&](const std::string& target) {
    if (std::ranges::count(subjects, target, &Subject::target) > 0) return;
    subjects.push_back({.name = name_for(target, subjects), .target = target, .place = "--target"});
  };
  for (const std::string& target : targets) add(target);
  if (!targets.empty()) return subjects;
  boundary.subjects = {{.name = "Main"}};
  const Greeting greeting = Host(legacy_launch(boundary, kTimeout)).open()->greeting;
  for (const char* wanted : {"class", "object"}) {
    for (const auto& [name, kind] : greeting.names) {
      if (kind == wanted) add(name);
    }
  }
  const fs::path first = boundary.legacy.words[0];
  std::string name = capitalised(first.stem().string(), "Main");
  while (find_subject(subjects, name)) name += "Functions";
  subjects.insert(subjects.begin(), {.name = name, .place = "--require"});
  return subjects;
}

// Where a module is itself a class or an object, a call of one of its functions is seen under both subjects. It counts
// for the functions alone.
void count_calls(const ExampleSet& stored, const std::vector<Example>& altered, Head& head) {
  std::set<uint64_t> top_level;
  for (const bool of_top_level : {true, false}) {
    for (size_t i = 0; i < stored.size() + altered.size(); ++i) {
      const Example example = i < stored.size() ? parse_example(stored[i]) : altered[i - stored.size()];
      for (const auto& [call, seen, noise] : example.steps) {
        Subject& subject = *std::ranges::find(head.subjects, call.subject, &Subject::name);
        if (subject.target.empty() != of_top_level) continue;
        const uint64_t key = hash_of(call.op + to_json(call.args));
        if (of_top_level) top_level.insert(key);
        if (of_top_level || call.on || !top_level.contains(key)) ++subject.find(call.op)->examples;
      }
    }
    if (head.subjects.size() == 1 && head.subjects[0].target.empty()) break;
  }
}

// Runs the driver, and counts the calls that could be recorded in each operation's `examples`.
Driven exercise(const Host& host, const std::vector<std::string>& driver, Head& head) {
  ExampleSet examples;
  GapList gaps;
  Intake intake(head, examples, gaps, core_count());
  const StdoutToStderr redirection;
  Driven driven = drive(host, {driver, fs::current_path()}, head, intake, gaps);
  const std::vector<Example> altered = intake.flush();
  examples.sort();
  count_calls(examples, altered, head);
  head.gaps = gaps.sorted();
  examples.resolve_conflicts({}, head.gaps);
  for (Subject& subject : head.subjects) {
    const auto shows_state = [&](const Gap& gap) { return gap.kind == "conflict" && applies_to(subject.name, gap.op); };
    subject.stateful = !subject.find(kNew) && std::ranges::any_of(head.gaps, shows_state);
  }
  std::erase_if(head.gaps, [](const Gap& gap) { return gap.kind == "conflict" || gap.kind == "secret"; });
  return driven;
}

// Empty if none of its operations was called.
std::string subject_lines(const Subject& subject) {
  std::string called;
  std::vector<std::string> uncalled;
  for (const Operation& operation : subject.operations) {
    if (operation.name == kNew) continue;
    if (operation.examples == 0) {
      uncalled.push_back(operation.name);
    } else {
      called += fmt::format("      - {}  # {}\n", for_yaml(operation.name), counted(operation.examples, "call"));
    }
  }
  if (called.empty()) return "";
  std::string out = fmt::format("  {}:\n", for_yaml(subject.name));
  if (!subject.target.empty()) out += fmt::format("    target: {}\n", for_yaml(subject.target));
  if (subject.stateful) out += "    stateful: true  # one call was seen to give different results\n";
  out += "    operations:\n" + called;
  if (!uncalled.empty())
    out += "      # Left out, with no call to record: " + for_comment(joined(uncalled, ", ")) + "\n";
  return out;
}

std::string proposal(const Boundary& boundary, const std::string& subjects, const std::vector<std::string>& idle) {
  const Program& legacy = boundary.legacy;
  std::vector<std::string> files;
  for (const fs::path word : legacy.words) {
    files.push_back(word.is_absolute() ? word.lexically_normal().lexically_relative(legacy.root) : word);
  }
  std::vector<std::string> driver = boundary.driver;
  const bool elsewhere = fs::current_path() != legacy.root;
  if (elsewhere) driver.insert(driver.begin(), {"env", "-C", fs::current_path().lexically_relative(legacy.root)});
  const Value program = without_blanks(Record{{"require", Value::from_strings(files)},
                                              {"language", legacy.language},
                                              {"runtime", elsewhere ? Value::from_strings(legacy.runtime) : Value()}});
  return "# Proposed by `understudy discover`. Keep the operations that the replacement must have.\n" +
         to_yaml({{"legacy", program}}) + "subjects:\n" + subjects +
         (idle.empty() ? "" : "  # Left out, with no call to record: " + for_comment(joined(idle, ", ")) + "\n") +
         to_yaml({{"driver", Value::from_strings(driver)}});
}

}  // namespace

Discovered discover(const Project& project, const DiscoverOptions& options) {
  if (options.driver.empty()) fail("there is nothing to run; give a command that exercises the legacy after --");
  Boundary boundary{.legacy = legacy_of(project, options), .driver = options.driver};
  boundary.subjects = candidates(boundary, options.targets);
  const Greeting greeting = Host(legacy_launch(boundary, kTimeout)).open()->greeting;
  std::erase_if(boundary.subjects, [&](const Subject& subject) {
    if (!options.targets.empty()) return false;
    const auto found = greeting.subjects.find(subject.name);
    return found == greeting.subjects.end() || !found->second || found->second->size() == found->second->count(kNew);
  });
  if (boundary.subjects.empty())
    fail("nothing public was found in {}; name a class or module of it with --target", boundary.legacy.description());
  Head head = describe_legacy(boundary, greeting);
  const Driven driven = exercise(Host(legacy_launch(boundary, kTimeout)), options.driver, head);

  std::string subjects;
  std::vector<std::string> idle;
  for (const Subject& subject : head.subjects) {
    const std::string lines = subject_lines(subject);
    subjects += lines;
    if (lines.empty() && (subject.target.empty() || subject.find(kNew) || !options.targets.empty()))
      idle.push_back(subject.target.empty() ? "the top-level functions" : subject.target);
  }
  if (subjects.empty()) {
    fail("{}there is nothing to propose: `{}` {}{} {}", gap_lines(head.gaps), joined(options.driver, " "),
         driven.failure.empty() ? "" : driven.failure + ", and ",
         driven.loaded ? "made no call that can be recorded to" : "never loaded", boundary.legacy.description());
  }

  Discovered found{proposal(boundary, subjects, idle), gap_lines(head.gaps)};
  if (is_unwritten(project.boundary, "boundary.yml")) {
    replace_file(project.boundary, found.proposal);
    ignore_last_report(project);
    found.summary += fmt::format("Wrote this to {}.\nNext: understudy record", shown(project.boundary));
  } else {
    found.summary +=
        fmt::format("Kept {}, which is there already; take what you want from this.", shown(project.boundary));
  }
  if (!driven.failure.empty())
    found.driver_failure = fmt::format("the command {}, so it may not have made all its calls", driven.failure);
  return found;
}

}  // namespace understudy
