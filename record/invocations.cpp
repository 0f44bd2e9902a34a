#include "record/invocations.hpp"

#include <algorithm>
#include <unordered_map>

#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "record/invocations/capture.hpp"
#include "record/invocations/tracee.hpp"
#include "search/replay.hpp"

namespace understudy {
namespace {

// Shells and test runners set these for their own ends.
bool is_incidental(const std::string& name) {
  constexpr std::array kNames = {"_", "PWD", "OLDPWD", "SHLVL", "PATH", "MAKEFLAGS", "MAKELEVEL", "MFLAGS"};
  return std::ranges::count(kNames, name) > 0 || name.starts_with("PYTEST_") || name.starts_with("npm_");
}

std::string script_of(const Command& driver) {
  std::error_code too_long;
  const auto is_file = [&](const std::string& word) { return fs::is_regular_file(driver.folder / word, too_long); };
  const auto script = std::find_if(driver.words.rbegin(), driver.words.rend(), is_file);
  return fs::path(script == driver.words.rend() ? driver.words[0] : *script).filename();
}

const std::string& bytes_in(const Value& stream) {
  return (stream.is(Tag::Bytes) ? stream.payload() : stream).string();
}

struct Ending {
  std::optional<int> status;
  std::optional<Printed> printed;

  bool operator==(const Ending&) const = default;
};

class Invocations {
 public:
  Invocations(const Program& legacy, const Head& head, GapList& gaps, std::string from)
      : legacy_(legacy), call_{head.subjects[0].name, "run"}, gaps_(gaps), from_(std::move(from)) {}

  std::shared_ptr<Follower> follower_for(pid_t process) {
    auto argv = legacy_.arguments(proc_words(process, "cmdline"), proc_path(process, "exe"), proc_link(process, "cwd"));
    if (!argv) return nullptr;
    ++started;
    for (const std::string& entry : proc_words(process, "environ")) {
      const std::string name = entry.substr(0, entry.find('='));
      const char* ours = std::getenv(name.c_str());
      if (!is_incidental(name) && (!ours || entry != name + "=" + ours)) variables_.insert(name);
    }
    return std::make_shared<Capture>(process, std::move(*argv), legacy_,
                                     [this](Invocation made) { add(std::move(made)); });
  }

  void run_again(const Host& host, const Head& head, Intake& intake, size_t jobs) {
    if (ended_ < started) leave_out("they had not ended when the driver did", "", started - ended_);
    if (!variables_.empty()) {
      gaps_.add({"environment", call_.name(), "",
                 "the driver set " + abridged(joined({variables_.begin(), variables_.end()}, ", "), 200) +
                     " for the legacy, and an example holds no variables",
                 "if the legacy reads them, set them for understudy itself, when you record and when you verify"});
    }
    const Sessions sessions = host.open(jobs, examples_.size());
    const auto take = [&](Example& example, Run& run, size_t thread) {
      if (ends_as_it_did(example, run)) intake.take(std::move(example), std::move(run), thread, false);
    };
    run_examples({feed_of(std::move(examples_)), take}, sessions,
                 Translator(head, host.launch().program, sessions[0]->greeting));
  }

  uint64_t started = 0;

 private:
  void leave_out(const std::string& cause, const std::string& remedy, uint64_t count) {
    gaps_.add({"uncaptured", call_.name(), "", "invocations were left out, because " + cause, remedy, count});
  }

  void add(Invocation made) {
    ++ended_;
    if (!made.fault.empty()) return leave_out(made.fault, "list them in a file, and give --inputs", 1);
    const auto [endings, is_new] = endings_.try_emplace(hash_of(to_json(made.input)));
    const Ending ending{made.status, made.printed};
    if (std::ranges::count(endings->second, ending) == 0) endings->second.push_back(ending);
    if (!is_new) return;
    Example& example = examples_.emplace_back(Example{.steps = {{call_}}, .from = from_});
    example.steps[0].call.args.push_back(std::move(made.input));
  }

  // Whether any of the driver's invocations with this input did. If not, the example would only show how the legacy
  // complains of what was not captured.
  bool ends_as_it_did(const Example& example, const Run& run) {
    const Value* result = run.seen.empty() ? nullptr : find(run.seen[0], "return");
    if (!result) return true;
    const std::string remedy =
        "it depends on more than its arguments, stdin and the files in its folder; give such calls with --inputs";
    bool any = false;
    for (const auto& [status, printed] : endings_.at(hash_of(to_json(example.steps[0].call.args[0])))) {
      if (status && (*result)["exit"] != *status) {
        leave_out(fmt::format("the legacy exited with status {} in the driver, but with {} in a fresh folder", *status,
                              to_json((*result)["exit"])),
                  remedy, 1);
        continue;
      }
      any = true;
      if (status && printed && !printed->fits(bytes_in((*result)["stdout"]), bytes_in((*result)["stderr"]))) {
        gaps_.add({"uncaptured", call_.name(), "return.stdout",
                   "the legacy printed other text in the driver than in a fresh folder, where the example is from",
                   remedy});
      }
    }
    return any;
  }

  Recognizer legacy_;
  Call call_;
  GapList& gaps_;
  std::string from_;
  uint64_t ended_ = 0;
  std::set<std::string> variables_;
  std::vector<Example> examples_;
  std::unordered_map<uint64_t, std::vector<Ending>> endings_;  // by input
};

}  // namespace

Driven drive_invocations(const Host& legacy, Command driver, const Head& head, Intake& intake, GapList& gaps,
                         size_t jobs) {
  const Program& program = legacy.launch().program;
  if (head.subjects.size() > 1)
    fail("{}: a driver can record a `program:` as one subject only", head.subjects[1].place);
  Invocations invocations(program, head, gaps, "test:" + script_of(driver));
  driver.streams = Command::Streams::Inherited;
  const int status = run_traced(driver, [&](pid_t process) { return invocations.follower_for(process); });
  Driven driven{status == 0 ? "" : describe_status(status), invocations.started > 0, invocations.started};
  if (!driven.loaded) {
    fail(
        "nothing was recorded from `{}`: {}none of its processes ran `{}`. Check that it runs that very program and "
        "not a copy",
        joined(driver.words, " "), status == 0 ? "" : fmt::format("it {}, and ", driven.failure),
        program.description());
  }
  invocations.run_again(legacy, head, intake, jobs);
  return driven;
}

}  // namespace understudy
