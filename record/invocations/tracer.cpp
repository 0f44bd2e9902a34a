#include "record/invocations/tracer.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <future>
#include <set>
#include <unordered_map>

#include "bundles/error.hpp"
#include "record/invocations/tracee.hpp"

namespace understudy {
namespace {

constexpr long kOptions =
    PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD;
constexpr int kAtSystemCall = SIGTRAP | 0x80;

[[noreturn]] void cannot_trace(int cause) {
  fail(
      "cannot trace the driver: {}. That takes Linux 5.3 and leave to use ptrace; without them, list the invocations "
      "in a file, and give --inputs",
      std::strerror(cause));
}

pid_t thread_of_event(pid_t stopped) {
  unsigned long thread = 0;
  ptrace(PTRACE_GETEVENTMSG, stopped, 0L, &thread);
  return static_cast<pid_t>(thread);
}

class Tracer {
 public:
  explicit Tracer(const FollowerSource& follower_for) : follower_for_(follower_for) {}

  // `driver` is stopped. It is left unreaped, for its owner.
  void run(pid_t driver) {
    if (ptrace(PTRACE_SEIZE, driver, 0L, kOptions) != 0) cannot_trace(errno);
    started(driver, threads_[driver]);
    kill(driver, SIGCONT);
    for (;;) {
      siginfo_t event{};
      if (waitid(P_ALL, 0, &event, WEXITED | WNOWAIT | __WALL | __WNOTHREAD) != 0) {
        if (errno == EINTR) continue;
        cannot_trace(errno);
      }
      if (event.si_code == CLD_TRAPPED) {
        stopped(event.si_pid, event.si_status & 0xFF, event.si_status >> 8);
        continue;
      }
      const auto gone = threads_.extract(event.si_pid);
      if (gone && gone.mapped().first) {
        gone.mapped().follower->ended(event.si_code == CLD_EXITED ? std::optional(event.si_status) : std::nullopt);
      }
      if (event.si_pid == driver) return;
      waitpid(event.si_pid, nullptr, __WALL);
    }
  }

 private:
  struct Thread {
    std::shared_ptr<Follower> follower;
    bool first = false;  // of its follower's processes
    std::optional<SystemCall> call;
  };

  void started(pid_t id, Thread& thread) {
    thread.call.reset();
    if (thread.follower) return;
    thread.follower = follower_for_(id);
    thread.first = thread.follower != nullptr;
  }

  // A new thread may stop before its maker reports it.
  Thread& known(pid_t id) {
    if (const auto found = threads_.find(id); found != threads_.end()) return found->second;
    unreported_.insert(id);
    const auto maker = threads_.find(maker_of(id));
    return threads_[id] = {maker == threads_.end() ? nullptr : maker->second.follower};
  }

  void stopped(pid_t id, int signal, int event) {
    Thread& thread = known(id);
    if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
      ptrace(PTRACE_LISTEN, id, 0L, 0L);  // job control stopped it, and it stays so until SIGCONT
      return;
    }
    if (event == PTRACE_EVENT_EXEC) {
      if (const pid_t former = thread_of_event(id); former != id) threads_.erase(former);
      started(id, thread);
    } else if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
      if (const pid_t made = thread_of_event(id); unreported_.erase(made) == 0) threads_[made] = {thread.follower};
    } else if (signal == kAtSystemCall) {
      at_system_call(id, thread);
    }
    const long delivered = event == 0 && signal != kAtSystemCall ? signal : 0;
    ptrace(thread.follower ? PTRACE_SYSCALL : PTRACE_CONT, id, 0L, delivered);
  }

  static void at_system_call(pid_t id, Thread& thread) {
    __ptrace_syscall_info info{};
    if (ptrace(PTRACE_GET_SYSCALL_INFO, id, sizeof info, &info) < 0 && errno != ESRCH) cannot_trace(errno);
    if (info.op == PTRACE_SYSCALL_INFO_ENTRY) {
      SystemCall& call = thread.call.emplace(SystemCall{id, info.arch, info.entry.nr});
      std::ranges::copy(info.entry.args, call.args.begin());
      thread.follower->before(call);
    } else if (info.op == PTRACE_SYSCALL_INFO_EXIT && thread.call && info.exit.is_error == 0) {
      thread.follower->succeeded(*thread.call, info.exit.rval);
    }
  }

  const FollowerSource& follower_for_;
  std::unordered_map<pid_t, Thread> threads_;
  std::set<pid_t> unreported_;
};

}  // namespace

int run_traced(Command command, const FollowerSource& follower_for) {
  int refusal = 0;  // vfork shares it with the child
  command.confine = [&] {
    if (ptrace(PTRACE_TRACEME, 0, 0L, 0L) != 0) refusal = errno;
    return true;
  };
  Process process(command);
  if (refusal != 0) cannot_trace(refusal);
  const pid_t driver = process.id();
  // That holds it before its first instruction, but only a tracer that seizes it can keep job control working.
  waitpid(driver, nullptr, 0);
  ptrace(PTRACE_DETACH, driver, 0L, long{SIGSTOP});
  waitpid(driver, nullptr, WUNTRACED);
  // A thread of its own waits for no other child, and lets go of what outlives the driver when it ends.
  std::async(std::launch::async, [&] { Tracer(follower_for).run(driver); }).get();
  return process.stop();
}

}  // namespace understudy
