#include "prove/smt/solver.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <list>

#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "bundles/json.hpp"
#include "prove/smt/floats.hpp"
#include "prove/smt/lane.hpp"

namespace understudy::smt {
namespace {

// A sanitizer's own memory is past any cap.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// When each encoding starts. Most queries are answered before the second would, and a third has no core of its own.
constexpr std::array kStarts = {0ms, 80ms, 1200ms, 2400ms, 3600ms};
// How long an exact encoding gets to overturn a doubtful model that would do.
constexpr auto kGrace = 60ms;

constexpr rlim_t kMemory = rlim_t{3} << 30;

// A forked process that computes one text. Z3 runs only in these, so its locks are never held at a fork.
class Worker {
 public:
  explicit Worker(const std::function<std::string()>& work) {
    prepare_lanes();
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0 || (id_ = fork()) < 0) fail("cannot start a process for the solver");
    if (id_ == 0) serve(work, ends[1]);
    close(ends[1]);
    output_ = Descriptor(ends[0]);
  }
  Worker(const Worker&) = delete;
  ~Worker() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  int descriptor() const { return output_.get(); }

  // Empty if it failed.
  std::string result() const {
    std::string text;
    std::array<char, 65536> block{};
    for (ssize_t count = 0; (count = read(descriptor(), block.data(), block.size())) > 0;)
      text.append(block.data(), count);
    return text.ends_with('\0') ? text.substr(0, text.size() - 1) : "";
  }

 private:
  [[noreturn]] static void serve(const std::function<std::string()>& work, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    const rlimit memory{kMemory, kMemory};
    if (!kSanitized) setrlimit(RLIMIT_DATA, &memory);
    dup2(output, STDOUT_FILENO + 2);
    close_range(STDOUT_FILENO + 3, ~0U, 0);
    try {
      const std::string text = work() + '\0';
      for (ssize_t done = 0, count = 0; done < std::ssize(text) && count >= 0; done += count) {
        count = write(STDOUT_FILENO + 2, text.data() + done, text.size() - done);
      }
    } catch (const std::exception&) {
      _exit(1);
    }
    close(STDOUT_FILENO + 2);
    _exit(0);
  }

  pid_t id_ = 0;
  Descriptor output_;
};

std::string packed(const Answer& answer) {
  List model, held;
  for (const bool each : answer.held) held.emplace_back(each);
  for (const auto& [key, value] : answer.model) model.emplace_back(List{key, value});
  return to_json(List{static_cast<int>(answer.kind), answer.encoding, model, held});
}

Answer unpacked(const std::string& text) {
  if (text.empty()) return {};
  const List parts = parse_json(text).list();
  Answer answer{.kind = static_cast<Answer::Kind>(parts[0].integer()), .encoding = parts[1].string()};
  for (const Value& each : parts[3].list()) answer.held.push_back(each.boolean());
  for (const Value& entry : parts[2].list()) answer.model[entry.list()[0].string()] = entry.list()[1];
  return answer;
}

// The most promising first.
std::vector<Encoding> encodings_for(const Terms& facts) {
  bool has_floats = false, has_bits = false, is_bounded = true, has_strings = false, has_units = false, rounds = false;
  bool divides = false;
  for (const Term term : subterms(facts)) {
    has_floats |= is_float(term->sort) && !term->operands.empty() && !term.is(Op::If) && !term.is(Op::Input);
    has_bits |= term->op >= Op::BitAnd && term->op <= Op::ShiftRight;
    has_strings |= term->op >= Op::Length;
    divides |= divides_by_unknown(term);
    has_units |= term.is(Op::At);
    rounds |= term->op >= Op::Floor && term->op <= Op::RoundAway;
    is_bounded &= !term.is(Sort::Int) || term->range.is_bounded();
  }
  std::vector<Encoding> encodings = {rounds || has_strings || divides ? Encoding::Integers : Encoding::Ordinals,
                                     Encoding::Bits};
  if (has_bits && is_bounded && !has_strings && !has_floats) std::swap(encodings[0], encodings[1]);
  // Z3's general solver has a way with remainders and products that its core lacks.
  const bool suits_bits = !has_strings && (has_floats || has_bits || is_bounded);
  if (has_strings || !is_bounded || !(has_floats || has_bits))
    encodings.insert(encodings.begin() + (suits_bits ? 2 : 1), Encoding::Mixed);
  if (has_units || divides) encodings.insert(encodings.begin(), Encoding::Ordinals);
  return encodings;
}

}  // namespace

Answer solve(const Query& query, Deadline deadline) {
  if (all_of(query.facts).is_false()) return {Answer::Kind::Unsatisfiable};
  std::vector<std::function<Answer()>> lanes;
  for (const Encoding encoding : encodings_for(query.facts))
    lanes.emplace_back([&, encoding] { return attempt(query, encoding); });
  if (can_enumerate(query.facts)) lanes.insert(lanes.begin() + 1, [&] { return enumerate(query); });
  const Deadline start = Clock::now();
  std::list<Worker> running;
  Answer best;
  for (size_t started = 0; Clock::now() < deadline && (started < lanes.size() || !running.empty());) {
    const bool may_start = started < lanes.size();
    const Deadline next_start = may_start ? start + kStarts[running.size()] : deadline;
    if (may_start && Clock::now() >= next_start) {
      running.emplace_back([&lane = lanes[started++]] { return packed(lane()); });
      continue;
    }
    std::vector<pollfd> waiting;
    for (const Worker& worker : running) waiting.push_back({worker.descriptor(), POLLIN, 0});
    const auto left = std::min(deadline, next_start) - Clock::now();
    poll(waiting.data(), waiting.size(), std::clamp<int64_t>(left / 1ms + 1, 0, 60'000));
    const auto ready = std::ranges::find_if(waiting, [](const pollfd& each) { return each.revents != 0; });
    if (ready == waiting.end()) continue;
    const auto worker = std::next(running.begin(), ready - waiting.begin());
    Answer answer = unpacked(worker->result());
    running.erase(worker);
    if (answer.is(Answer::Kind::Satisfiable) || answer.is(Answer::Kind::Unsatisfiable)) return answer;
    if (!answer.held.empty()) deadline = std::min(deadline, Clock::now() + kGrace);
    if (!answer.is(Answer::Kind::Unknown) && !best.is(Answer::Kind::Misencoded)) best = std::move(answer);
  }
  return best;
}

std::string computed_apart(const std::function<std::string()>& work, Deadline deadline) {
  const Worker worker(work);
  pollfd waiting{worker.descriptor(), POLLIN, 0};
  const int64_t left = std::clamp<int64_t>((deadline - Clock::now()) / 1ms, 0, INT32_MAX);
  return poll(&waiting, 1, static_cast<int>(left)) > 0 ? worker.result() : "";
}

std::string smtlib_of(const Terms& facts, std::string_view encoding) {
  const std::vector<Encoding> encodings = encodings_for(facts);
  const auto named = std::ranges::find(encodings, encoding, encoding_name);
  return Worker([&] { return encoded_text(facts, named == encodings.end() ? encodings[0] : *named); }).result();
}

}  // namespace understudy::smt
