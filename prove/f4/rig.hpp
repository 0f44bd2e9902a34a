// The two real programs, in the sandbox, serving some pairs. They start in the background, and any thread may run them.
#pragma once

#include <future>
#include <mutex>

#include "bundles/cleanup.hpp"
#include "prove/f4/pair.hpp"

namespace understudy::f4 {

class Rig {
 public:
  Rig(const Setting& setting, const RunOptions& options, std::vector<const Pair*> pairs);

  // All of these wait for the programs, and throw an Error if one did not start.
  // From the legacy's terms to the replacement's.
  const Translator& translator();
  // Puts the replacement's result into the legacy's terms.
  void map_result(const Call& call, Observation& seen);
  // A call is in that side's own terms, unless `is_mapped`; what is seen always is. After a crash or a hang, the rest
  // are not run.
  std::vector<Run> run(Role role, const std::vector<Example>& examples, bool is_mapped = false);
  // Why the legacy cannot run, so that the bundle's examples stand in for it; else empty.
  const std::string& absence();
  // Those of one operation, if so.
  std::vector<Example> recorded(const std::string& name);
  std::string description(Role role);

 private:
  struct Served {
    Head head;
    std::optional<ScratchFolder> stand_ins;
    std::optional<Host> host;
    std::unique_ptr<Session> session;
    std::optional<Translator> translator;
    std::mutex busy;
  };

  void start(Role role);
  void start_both();

  const Setting& setting_;
  RunOptions options_;
  std::vector<const Pair*> pairs_;
  std::array<Served, 2> sides_;
  Head head_;
  std::optional<Translator> translator_, sender_;  // the second maps no result
  std::string absence_;
  std::map<std::string, std::map<std::string, Example>> recorded_;  // by operation and arguments
  std::shared_future<void> started_;
};

}  // namespace understudy::f4
