// Runs a command under ptrace. All its processes stop once, when they start a program; only those that are then
// followed stop at system calls.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "adapters/process.hpp"

namespace understudy {

struct SystemCall {
  pid_t thread = 0;
  uint32_t architecture = 0;  // an AUDIT_ARCH_ constant
  uint64_t number = 0;
  std::array<uint64_t, 6> args{};
};

// Is told of one process and of all that descend from it, each time while the thread in question is stopped.
class Follower {
 public:
  virtual ~Follower() = default;

  virtual void before(const SystemCall& call) = 0;
  virtual void succeeded(const SystemCall& call, uint64_t result) = 0;
  // The first process has ended: with this exit status, unless a signal killed it.
  virtual void ended(std::optional<int> status) = 0;
};

// Is asked when a process that nobody follows has loaded a program. It may return nullptr.
using FollowerSource = std::function<std::shared_ptr<Follower>(pid_t)>;

// Returns the command's status as waitpid gives it.
int run_traced(Command command, const FollowerSource& follower_for);

}  // namespace understudy
