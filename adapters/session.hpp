// A running program, of any kind, that answers batches. Every unit comes back answered, blamed for a crash or a hang,
// or marked as not run.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "adapters/batch.hpp"
#include "adapters/connection.hpp"
#include "adapters/greeting.hpp"

namespace understudy {

class Session {
 public:
  virtual ~Session() = default;

  // Batches are collected in the order they were submitted, and must live until then.
  virtual void submit(Batch& batch) = 0;
  virtual void collect() = 0;
  // The next batch gets a new process. None may be waiting.
  virtual void restart() {}
  // No more will be submitted.
  virtual void hang_up() {}

  void run(Batch& batch) {
    submit(batch);
    collect();
  }

  Greeting greeting;
  // Units that are unanswered by then may come back as not run.
  Clock::time_point deadline = Clock::time_point::max();
  // After one crash, hang or denial, the other units are not run.
  bool impatient = false;
  // Crashes and hangs that did not recur when the units ran again alone, by the operation that was then running.
  std::map<size_t, std::string> unexplained;

 protected:
  void blame(Batch& batch, Batch::Unit& unit, const Failure& failure);
  bool out_of_time() const { return deadline != Clock::time_point::max() && Clock::now() > deadline; }
  // Whether time is up, or its operation has failed so often that waiting for more of the same is not worth it.
  bool given_up_on(const Batch::Unit& unit) const;

 private:
  std::map<size_t, size_t> patience_used_;
};

// Why units are NotRun.
constexpr std::string_view kGivenUp = "not run, after 200 crashes, or 10 hangs or denials, of this operation";

struct ServerOptions {
  Command command;
  Seconds timeout;
  std::string name;  // for messages
  bool shim;         // an error in reply to $hello means that the program did not load
  Seconds start_up;
};

// Starts it, and waits for its greeting.
std::unique_ptr<Session> server_session(ServerOptions options);

// For a program that is run once a call. `answer` returns a reply's members, or fills in the failure.
using Answer = std::function<std::optional<std::string>(std::string_view request, Failure& failure)>;
std::unique_ptr<Session> per_call_session(Answer answer);

// What to run, a batch at a time, in two slots: one is judged while the program works on the other.
struct Workload {
  // Adds at most `limit` units to the empty batch. False if there are no more.
  std::function<bool(Batch& batch, size_t slot, size_t limit)> fill;
  std::function<void(const Batch& batch, size_t slot)> judge;
};

void run_pipelined(Session& session, const Workload& workload);

}  // namespace understudy
