#include "record/driver.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <map>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/traces.hpp"

namespace understudy {
namespace {

constexpr std::string_view kTestLine = R"({"test":)";
constexpr size_t kBlock = size_t{128} << 10, kLargeLog = size_t{1} << 20, kMostOpenLogs = 64;

// The file that one of the driver's processes writes.
class CallLog {
 public:
  CallLog(const fs::path& path, const Head& head, Intake& intake, GapList& gaps)
      : file_(path, std::ios::binary), head_(head), intake_(intake), gaps_(gaps) {
    if (!file_) fail("{}: cannot read the driver's calls", path.string());
  }

  // Takes some of the lines that are complete so far. Returns whether there may be more.
  bool read_block(size_t thread) {
    std::unique_lock lock(mutex_);
    const size_t before = unread_.size();
    unread_.resize(before + kBlock);
    file_.clear();
    unread_.resize(before + file_.read(unread_.data() + before, kBlock).gcount());
    if (unread_.find('\n', before) == std::string::npos) return unread_.size() > before;
    const size_t end = unread_.rfind('\n') + 1;
    std::string block = std::exchange(unread_, unread_.substr(end));
    block.resize(end);
    const std::string test_before = last_test_;
    for (std::string_view rest = block; !rest.empty();) {
      const std::string_view line = take_line(rest);
      if (line.starts_with(kTestLine)) last_test_ = line;
    }
    lock.unlock();
    std::string from;
    read_line(test_before, from, thread);
    uint64_t calls = 0;
    for (std::string_view rest = block; !rest.empty();) calls += read_line(take_line(rest), from, thread) ? 1 : 0;
    calls_ += calls;
    return true;
  }

  void read_into(Driven& driven, size_t threads) {
    in_parallel(threads, [&](size_t thread) {
      while (read_block(thread)) continue;
    });
    std::ranges::stable_sort(linked_, {}, [](const auto& entry) { return entry.first; });
    std::vector<Example> calls;
    calls.reserve(linked_.size());
    for (auto& [order, call] : linked_) calls.push_back(std::move(call));
    std::vector<Gap> left_out;
    std::vector<Example> traces = assemble_traces(std::move(calls), head_, left_out);
    for_each_in_parallel(traces.size(), threads,
                         [&](size_t i, size_t thread) { intake_.take(std::move(traces[i]), thread); });
    for (Gap& gap : left_out) gaps_.add(std::move(gap));
    driven.calls += calls_;
    driven.loaded = driven.loaded || loaded_;
    driven.lost_calls = driven.lost_calls || !unread_.empty();
  }

 private:
  // Returns whether it was a call.
  bool read_line(std::string_view line, std::string& from, size_t thread) try {
    Value parsed = parse_json(line);
    Record& members = parsed.record();
    Example example;
    Step& step = example.steps.emplace_back(Step{take_call(members), take_observation(members)});
    if (const Value* test = find(members, "test")) from = "test:" + (test->is(Kind::String) ? test->string() : "");
    if (find(members, "loaded")) check_language(parsed["language"].string());
    if (step.call.op.empty()) return false;
    const Subject* subject = find_subject(head_.subjects, step.call.subject);
    if (!subject->find(step.call.op)) {
      gaps_.add({"unknown_operation", step.call.name(), "",
                 "only the driver's process has this operation, so its calls were left out"});
      return true;
    }
    if (const Value* self = find(members, "self"); self && subject->state)
      project_state(step.seen, *subject->state, *self);
    example.from = from;
    if (const Value* order = find(members, "n")) {
      const std::lock_guard lock(mutex_);
      linked_.emplace_back(order->integer(), std::move(example));
    } else {
      if (line.find("{\"$") != std::string_view::npos) renumber(example);
      intake_.take(std::move(example), thread);
    }
    return true;
  } catch (const std::bad_variant_access&) {
    fail("the shim wrote a line that is no call: {}", line.substr(0, 200));
  }

  void check_language(const std::string& language) {
    loaded_ = true;
    if (language == head_.language) return;
    fail(
        "the driver ran the legacy in {}, but it is served in {}; give the driver's interpreter as `runtime:` under "
        "`legacy:`",
        language, head_.language);
  }

  std::mutex mutex_;
  std::ifstream file_;
  std::string unread_;  // the start of a line
  std::string last_test_ = R"({"test":""})";
  const Head& head_;
  Intake& intake_;
  GapList& gaps_;
  std::vector<std::pair<int64_t, Example>> linked_;
  std::atomic<uint64_t> calls_ = 0;
  std::atomic<bool> loaded_ = false;
};

}  // namespace

Driven drive(const Host& host, Command driver, const Head& head, Intake& intake, GapList& gaps) {
  const ScratchFolder output;
  driver.variables = host.recording_environment(output.path());
  driver.streams = Command::Streams::Inherited;
  Process process(driver);
  // Large logs are read as they grow, on a core that the driver leaves idle.
  std::map<fs::path, CallLog> logs;
  const auto log_at = [&](const fs::path& path) -> CallLog& {
    return logs.try_emplace(path, path, head, intake, gaps).first->second;
  };
  for (bool behind = false; !process.finish(Clock::now() + std::chrono::milliseconds(behind ? 1 : 20));) {
    behind = false;
    for (const fs::directory_entry& entry : fs::directory_iterator(output.path())) {
      if (entry.file_size() <= kLargeLog || (logs.size() >= kMostOpenLogs && !logs.contains(entry))) continue;
      int blocks = 0;
      while (blocks < 16 && log_at(entry).read_block(0)) ++blocks;
      behind = behind || blocks == 16;
    }
  }
  const int status = process.stop();
  Driven driven{status == 0 ? "" : describe_status(status)};
  for (const fs::directory_entry& entry : fs::directory_iterator(output.path())) {
    driven.lost_calls = driven.lost_calls || entry.path().extension() == ".lost";
    if (entry.path().extension() != ".jsonl") continue;
    log_at(entry).read_into(driven, entry.file_size() > kLargeLog ? core_count() : 1);
    logs.erase(entry);
  }
  if (driven.lost_calls) {
    gaps.add({"lost_calls", "", "",
              "a process of the driver died, or the disk was full, while it wrote its calls; so the "
              "earlier corpus was added to, and not replaced"});
  }
  return driven;
}

}  // namespace understudy
