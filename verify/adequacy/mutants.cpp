#include "verify/adequacy/mutants.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>

#include "bundles/error.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "sources/mutations.hpp"
#include "verify/adequacy/working_copy.hpp"

namespace understudy {
namespace {

constexpr size_t kExamplesInBlock = 64;
// A mutant may take this many times as long as the unmutated copy did, and a little more.
constexpr double kSlack = 10;
constexpr Seconds kLeastForCall{1}, kLeastForStart{3}, kLeastForBundle{20};
constexpr uint64_t kLeastMemory = uint64_t{2} << 30;

struct Ruling {
  Mutant::Fate fate;
  std::string detail;
};

// Replays the bundle on a copy, up to the first difference.
class Referee {
 public:
  explicit Referee(ComparisonRun& run) : run_(run) {
    run.bundle.rewind();
    size_t count = 0;
    for (std::string block; run.bundle.next_block(block);) {
      for (std::string_view rest = block; !rest.empty(); ++count) {
        if (count % kExamplesInBlock == 0) blocks_.emplace_back();
        blocks_.back().append(take_line(rest)) += '\n';
      }
    }
  }

  // Runs the unmutated copy, and sets the time limits by it.
  void calibrate(const Launch& launch) {
    const Clock::time_point began = Clock::now();
    Clock::time_point started;
    const Ruling ruling = rule(launch, started);
    if (ruling.fate != Mutant::Fate::Survived) {
      fail(
          "--mutant needs a replacement that passes as mutants are run: as a copy, in the sandbox, and with limited "
          "memory. There, {}{}",
          ruling.detail, ruling.fate == Mutant::Fate::Killed ? " differs" : "");
    }
    const Seconds replaying = Clock::now() - started;
    // A waiver may cover a crash, and the calls after that must still be run.
    const bool waivers_used = std::ranges::any_of(run_.waivers.uses(), &WaiverUse::matched);
    limits_ = {kLeastForStart + kSlack * (started - began),
               std::min(launch.timeout, kLeastForCall + kSlack * replaying), kLeastForBundle + kSlack * replaying,
               !waivers_used};
  }

  Ruling rule(const Launch& launch) const {
    Clock::time_point started;
    return rule(launch, started);
  }

 private:
  struct Limits {
    Seconds start, call, bundle;
    bool impatient;
  };

  Ruling rule(Launch launch, Clock::time_point& started) const {
    if (limits_) std::tie(launch.start_up, launch.timeout) = std::tie(limits_->start, limits_->call);
    Mutant::Fate on_error = Mutant::Fate::DidNotLoad;
    try {
      const Host host(std::move(launch));
      const Sessions sessions = host.open(1, 1, Inputs::Invented);
      sessions[0]->impatient = limits_ && limits_->impatient;
      const Translator translator(run_.bundle.head(), run_.adapter, sessions[0]->greeting);
      started = Clock::now();
      on_error = Mutant::Fate::Undecided;
      return replay_on(sessions, translator);
    } catch (const Error& error) {
      return {on_error, error.what()};
    }
  }

  Ruling replay_on(const Sessions& sessions, const Translator& translator) const {
    Ledger ledger(translator, run_.waivers, "replay", "f0");
    if (limits_) sessions[0]->deadline = after(limits_->bundle);
    size_t next = 0;
    const auto feed = [&](std::string& block) {
      if (next == blocks_.size()) return false;
      block = blocks_[next++];
      return true;
    };
    struct Differs {};
    const auto enter = [&](Trial& trial, uint64_t) {
      if (ledger.enter(trial) == Ledger::Standing::Differs) throw Differs();
    };
    Progress unseen("replay", 0);
    try {
      replay({feed, enter, unseen}, sessions, translator);
    } catch (const Differs&) {
      const std::vector<Check> checks = ledger.checks();
      return {Mutant::Fate::Killed, std::ranges::find(checks, Verdict::DifferenceFound, &Check::verdict)->name};
    }
    if (Clock::now() > sessions[0]->deadline) return {Mutant::Fate::Undecided, "it is far slower, and was stopped"};
    ledger.enter(sessions);
    for (const Check& check : ledger.checks()) {
      if (check.reason) return {Mutant::Fate::Undecided, check.name + " is inconclusive: " + *check.reason};
    }
    return {Mutant::Fate::Survived};
  }

  ComparisonRun& run_;
  std::vector<std::string> blocks_;
  std::optional<Limits> limits_;
};

struct Source {
  fs::path path;
  std::string text;
  SourceFile parsed;
};

std::string marked_lines(char sign, std::string_view text, size_t& count) {
  std::string out;
  for (count = 0; !text.empty(); ++count) out += fmt::format("{}{}\n", sign, take_line(text));
  return out;
}

std::string diff_of(const Source& source, const Mutation& mutation) {
  const std::string& text = source.text;
  const size_t first = text.rfind('\n', mutation.begin) + 1;
  const std::string lines = text.substr(first, text.find('\n', mutation.end) - first);
  const Mutation within{mutation.kind, mutation.begin - first, mutation.end - first, mutation.replacement};
  size_t removed = 0;
  size_t added = 0;
  const std::string body = marked_lines('-', lines, removed) + marked_lines('+', within.applied_to(lines), added);
  return fmt::format("--- {0}\n+++ {0}\n@@ -{1},{2} +{1},{3} @@\n{4}", shown(source.path), mutation.line, removed,
                     added, body);
}

Ruling rule_on(const Source& source, const std::string& changed, WorkingCopy& copy, const Referee& referee) {
  copy.write(source.path, changed);
  Ruling ruling = referee.rule(copy.launch());
  copy.write(source.path, source.text);
  return ruling;
}

// A file that is loaded late would fail in a call, and so look killed.
bool breaks_syntax(const Source& source, const std::string& changed) {
  const Node root = source.parsed.root();
  return !root.has_error() && SourceFile(root.grammar(), changed).root().has_error();
}

}  // namespace

size_t MutationRun::count(Mutant::Fate fate) const { return std::ranges::count(mutants, fate, &Mutant::fate); }

MutationRun run_mutants(ComparisonRun& run, const std::vector<fs::path>& sources, const RunOptions& options,
                        Shard shard) {
  const ScratchFolder scratch;
  std::deque<WorkingCopy> copies;
  const size_t jobs = options.jobs > 0 ? options.jobs : core_count();
  Launch launch = run.host.launch();
  // A loop that no longer ends may fill the memory long before its time is up.
  launch.memory = std::max<uint64_t>(kLeastMemory, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / (4 * jobs));
  while (copies.size() < jobs) copies.emplace_back(launch, sources, scratch.path(), std::to_string(copies.size()));
  Referee referee(run);
  referee.calibrate(copies[0].launch());

  MutationRun result{.shard = shard};
  std::deque<Source> read;
  std::vector<std::pair<const Source*, Mutation>> plan;
  for (const fs::path& path : sources) {
    std::optional<SourceFile> parsed = SourceFile::read(path, run.adapter.replacement.language);
    if (!parsed) fail("{}: only Python, Ruby, JavaScript, TypeScript, Java and C can be mutated", shown(path));
    const Source& source = read.emplace_back(Source{path, read_file(path), std::move(*parsed)});
    const bool unused = rule_on(source, ") this is no program (\n", copies[0], referee).fate == Mutant::Fate::Survived;
    (unused ? result.unused_files : result.files).push_back(shown(path));
    if (unused) continue;
    for (Mutation& mutation : mutations_of(source.parsed)) {
      if (!shard.holds(result.all_mutants++)) continue;
      result.mutants.push_back({result.all_mutants, shown(path), mutation.line, std::string(mutation.kind)});
      plan.emplace_back(&source, std::move(mutation));
    }
  }

  const Clock::time_point deadline = options.budget ? after(Seconds(*options.budget)) : Clock::time_point::max();
  Progress progress("mutants", plan.size());
  for_each_in_parallel(plan.size(), copies.size(), [&](size_t index, size_t thread) {
    if (Clock::now() > deadline) return;
    const auto& [source, mutation] = plan[index];
    const std::string changed = mutation.applied_to(source->text);
    Ruling ruling = breaks_syntax(*source, changed) ? Ruling{Mutant::Fate::DidNotLoad}
                                                    : rule_on(*source, changed, copies[thread], referee);
    Mutant& mutant = result.mutants[index];
    mutant.fate = ruling.fate;
    // An interpreter's complaint names the copy, which is another each time.
    if (mutant.fate != Mutant::Fate::DidNotLoad) mutant.detail = std::move(ruling.detail);
    if (mutant.fate == Mutant::Fate::Survived || mutant.fate == Mutant::Fate::Undecided) {
      mutant.diff = diff_of(*source, mutation);
    }
    progress.advance(1);
  });
  return result;
}

}  // namespace understudy
