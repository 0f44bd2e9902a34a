// A session with a long-running program: pipelined while all goes well, and one request at a time to place the blame.
#include <algorithm>
#include <deque>

#include "adapters/session.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"

namespace understudy {
namespace {

class ServerSession final : public Session {
 public:
  explicit ServerSession(ServerOptions options) : options_(std::move(options)) { connected(); }

  void submit(Batch& batch) override {
    queue_.push_back({&batch, Stage::Waiting});
    send_waiting();
  }

  void collect() override {
    Queued& front = queue_.front();
    if (front.stage == Stage::Waiting) {
      for (Batch::Unit& unit : front.batch->units) run_apart(*front.batch, unit);
    } else if (front.stage == Stage::Sent) {
      bool late = false;
      const auto answered = [&](Batch::Unit& unit) { return !(late = out_of_time()) && receive(*front.batch, unit); };
      const auto failed = std::ranges::find_if_not(front.batch->units, answered);
      if (failed != front.batch->units.end()) late ? abandon() : recover(*failed);
    }
    queue_.pop_front();
    send_waiting();
  }

  void restart() override {
    if (used_) connection_.reset();
  }

  void hang_up() override {
    if (connection_) connection_->hang_up();
  }

 private:
  enum class Stage { Waiting, Sent, Done };
  struct Queued {
    Batch* batch;
    Stage stage;
  };

  Connection& connected() {
    if (connection_) return *connection_;
    used_ = false;
    try {
      connection_.emplace(options_.command);
      connection_->send(R"("op":"$hello","args":[])");
      connection_->flush();
      const std::optional<std::string_view> members =
          connection_->receive(std::max(options_.start_up, options_.timeout));
      if (!members) fail("it {}", connection_->failure().text());
      const Value reply = parse_members(*members);
      if (options_.shim && reply.find("error")) fail("{}", reply["error"]["message"].string());
      greeting = read_greeting(reply["return"]);
    } catch (const Error& error) {
      fail("{} did not start: {}", options_.name, error.what());
    }
    return *connection_;
  }

  void send(const Batch& batch, const Batch::Unit& unit) {
    Connection& connection = connected();
    for (size_t i = 0; i < unit.count; ++i) connection.send(batch.request(unit.first + i));
    used_ = true;
  }

  bool receive(Batch& batch, Batch::Unit& unit) {
    while (unit.answered < unit.count) {
      const std::optional<std::string_view> reply = connection_->receive(options_.timeout);
      if (!reply) return false;
      batch.answer(unit, *reply);
    }
    return true;
  }

  // Sends batches in order, up to the first that must be run unit by unit.
  void send_waiting() {
    for (auto& [batch, stage] : queue_) {
      if (stage != Stage::Waiting) continue;
      if (std::ranges::any_of(batch->units, [&](const Batch::Unit& unit) { return unit.fresh || given_up_on(unit); }))
        break;
      for (const Batch::Unit& unit : batch->units) send(*batch, unit);
      stage = Stage::Sent;
    }
    if (connection_) connection_->flush();
  }

  void run_apart(Batch& batch, Batch::Unit& unit) {
    if (given_up_on(unit)) return;
    if (unit.fresh) restart();
    send(batch, unit);
    connection_->flush();
    if (!receive(batch, unit)) {
      const std::string first_failure = drop_connection().text();
      if (run_singly(batch, unit)) unexplained.emplace(unit.operation, first_failure);
    }
    if (unit.fresh) restart();
  }

  void abandon() {
    connection_.reset();
    for (Queued& queued : queue_) queued.stage = Stage::Done;
  }

  // The program may have been holding replies back, so any unit that was sent and is not answered may be to blame.
  void recover(const Batch::Unit& first_unanswered) {
    const std::string first_failure = drop_connection().text();
    bool recurred = false;
    // A hang may use up all the time that was left, and must still be blamed on its call.
    const Clock::time_point grace = after(options_.timeout);
    for (auto& [batch, stage] : queue_) {
      if (stage != Stage::Sent) continue;
      for (Batch::Unit& unit : batch->units) {
        const bool owed = !recurred && out_of_time() && Clock::now() < grace;
        if (unit.fate == Fate::NotRun && (owed || !given_up_on(unit)) && !run_singly(*batch, unit)) recurred = true;
      }
      stage = Stage::Done;
    }
    if (!recurred && !out_of_time()) unexplained.emplace(first_unanswered.operation, first_failure);
  }

  // Replies that the unit already has are kept: a wrong value counts even if it does not recur.
  bool run_singly(Batch& batch, Batch::Unit& unit) {
    for (uint32_t i = 0; i < unit.count; ++i) {
      connected().send(batch.request(unit.first + i));
      used_ = true;
      connection_->flush();
      const std::optional<std::string_view> reply = connection_->receive(options_.timeout);
      if (!reply) {
        unit.answered = i;
        blame(batch, unit, drop_connection());
        return false;
      }
      if (i == unit.answered) batch.answer(unit, *reply);
    }
    return true;
  }

  Failure drop_connection() {
    Failure failure = connection_->failure();
    connection_.reset();
    return failure;
  }

  ServerOptions options_;
  std::optional<Connection> connection_;
  bool used_ = false;
  std::deque<Queued> queue_;
};

}  // namespace

std::unique_ptr<Session> server_session(ServerOptions options) {
  return std::make_unique<ServerSession>(std::move(options));
}

}  // namespace understudy
