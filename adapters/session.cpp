#include "adapters/session.hpp"

#include <array>
#include <deque>

namespace understudy {
namespace {

constexpr size_t kPatience = 200;
constexpr size_t kCostOfHangOrDenial = 20;

class PerCallSession final : public Session {
 public:
  explicit PerCallSession(Answer answer) : answer_(std::move(answer)) {}

  void submit(Batch& batch) override { waiting_.push_back(&batch); }

  void collect() override {
    Batch& batch = *waiting_.front();
    waiting_.pop_front();
    for (Batch::Unit& unit : batch.units) {
      while (unit.fate == Fate::NotRun && !given_up_on(unit)) answer_next(batch, unit);
    }
  }

 private:
  void answer_next(Batch& batch, Batch::Unit& unit) {
    const std::string_view request = batch.request(unit.first + unit.answered);
    Failure failure{};
    std::optional<std::string> reply = answer_(request, failure);
    if (!reply && (reply = answer_(request, failure))) unexplained.emplace(unit.operation, failure.text());
    reply ? batch.answer(unit, *reply) : blame(batch, unit, failure);
  }

  Answer answer_;
  std::deque<Batch*> waiting_;
};

}  // namespace

void Session::blame(Batch& batch, Batch::Unit& unit, const Failure& failure) {
  unit.fate = failure.fate;
  batch.failures[unit.first] = failure.text();
  patience_used_[unit.operation] += failure.fate == Fate::Crashed ? 1 : kCostOfHangOrDenial;
}

bool Session::given_up_on(const Batch::Unit& unit) const {
  if (impatient && !patience_used_.empty()) return true;
  const auto used = patience_used_.find(unit.operation);
  return (used != patience_used_.end() && used->second >= kPatience) || out_of_time();
}

std::unique_ptr<Session> per_call_session(Answer answer) { return std::make_unique<PerCallSession>(std::move(answer)); }

void run_pipelined(Session& session, const Workload& workload) {
  // A batch grows until it takes a while, so that slow calls are shared out evenly and never held back for long.
  constexpr Seconds kWorthSending{0.02};
  size_t limit = 1;
  std::array<Batch, 2> batches;
  const auto start = [&](size_t slot) {
    batches.at(slot).clear();
    const bool filled = workload.fill(batches.at(slot), slot, limit);
    if (filled) session.submit(batches.at(slot));
    return filled;
  };
  for (size_t slot = 0, more = start(0); more; slot = 1 - slot) {
    more = start(1 - slot);
    const Clock::time_point began = Clock::now();
    session.collect();
    const Seconds took = Clock::now() - began;
    const size_t size = batches.at(slot).units.size();
    const double affordable = static_cast<double>(size) * (kWorthSending / std::max(took, Seconds(1e-6)));
    limit = std::clamp<size_t>(static_cast<size_t>(affordable), 1, std::min<size_t>(8 * limit, 1024));
    workload.judge(batches.at(slot), slot);
  }
}

}  // namespace understudy
