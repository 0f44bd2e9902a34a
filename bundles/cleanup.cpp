#include "bundles/cleanup.hpp"

#include <unistd.h>

#include <csignal>
#include <cstring>
#include <mutex>
#include <set>
#include <thread>

#include "bundles/error.hpp"

namespace understudy {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::mutex mutex;
  std::set<pid_t> groups;
  std::set<fs::path> paths;
};

// Never destroyed, since the thread that waits for a signal outlives main.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void discard(const fs::path& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

[[noreturn]] void clean_up_after(sigset_t signals) {
  int number = 0;
  sigwait(&signals, &number);
  // Held to the end: other threads stop when they next start or end a process, and so report nothing.
  registry().mutex.lock();
  for (const pid_t group : registry().groups) kill(-group, SIGKILL);
  for (const fs::path& path : registry().paths) discard(path);
  signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  raise(number);
  _exit(128 + number);
}

}  // namespace

void clean_up_on_interrupt() {
  // The write then fails, and is reported.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const bool under_nohup = number == SIGHUP && signal(number, SIG_IGN) == SIG_IGN;
    if (under_nohup) continue;
    sigaddset(&signals, number);
    signal(number, SIG_DFL);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(clean_up_after, signals).detach();
}

pid_t start_group(const std::function<pid_t()>& start) {
  const std::lock_guard lock(registry().mutex);
  return *registry().groups.insert(start()).first;
}

void end_group(pid_t group) {
  const std::lock_guard lock(registry().mutex);
  if (registry().groups.erase(group) > 0) kill(-group, SIGKILL);
}

void remove_on_interrupt(const fs::path& path) {
  const std::lock_guard lock(registry().mutex);
  registry().paths.insert(path);
}

void remove_now(const fs::path& path) {
  discard(path);
  const std::lock_guard lock(registry().mutex);
  registry().paths.erase(path);
}

ScratchFolder::ScratchFolder() {
  std::error_code missing;
  std::string name = fs::absolute(fs::temp_directory_path(missing) / "understudy-XXXXXX");
  if (missing) fail("cannot make a scratch folder in $TMPDIR or /tmp: {}", missing.message());
  if (mkdtemp(name.data()) == nullptr) fail("{}: cannot make a scratch folder: {}", name, std::strerror(errno));
  path_ = name;
  remove_on_interrupt(path_);
}

ScratchFolder::~ScratchFolder() { remove_now(path_); }

}  // namespace understudy
