#include "adapters/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "adapters/spawn.hpp"
#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

// Above the numbers that the child is given, so that no dup2 there overwrites another's source.
Descriptor lifted(int fd) {
  if (fd < 0) fail("cannot start a program: {}", std::strerror(errno));
  Descriptor low(fd);
  return fd > 4 ? std::move(low) : lifted(fcntl(fd, F_DUPFD_CLOEXEC, 5));
}

// Keeps one end in `ours`, and returns the child's.
Descriptor make_pipe(Descriptor& ours, bool we_write) {
  std::array<int, 2> ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) ends = {-1, -1};
  ours = lifted(ends.at(we_write ? 1 : 0));
  fcntl(ours.get(), F_SETFL, O_NONBLOCK);
  // Room for a whole batch, so that neither side waits for the other. The usual size will do if this is refused.
  fcntl(ours.get(), F_SETPIPE_SZ, 512 << 10);
  return lifted(ends.at(we_write ? 0 : 1));
}

// Closes `pipe` at its end. Whether anything came.
bool drain(Descriptor& pipe, std::string& into) {
  std::array<char, 65536> buffer;
  const ssize_t count = read(pipe.get(), buffer.data(), buffer.size());
  if (count > 0) into.append(buffer.data(), count);
  if (count == 0) pipe = Descriptor();
  return count > 0;
}

}  // namespace

fs::path find_executable(const std::string& word, const fs::path& folder) {
  const char* path = std::getenv("PATH");
  const bool searched = word.find('/') == std::string::npos;
  for (const std::string& entry : split(!searched ? "" : path ? path : "/usr/bin:/bin", ':')) {
    fs::path candidate = fs::absolute(folder / entry / word);
    if (access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate)) return candidate;
  }
  return {};
}

Process::Process(const Command& command) {
  const Descriptor nothing = lifted(open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (command.streams == Command::Streams::Inherited) {
    // Outside the terminal's foreground group, reading from it would stop the child.
    pid_ = isatty(STDIN_FILENO) == 1 ? spawn(command, {{nothing.get(), 0}}) : spawn(command, {});
  } else {
    const Descriptor in = make_pipe(input_, true);
    const Descriptor out = make_pipe(output_, false);
    const Descriptor err = make_pipe(errors_, false);
    const auto start = [&] {
      return command.streams == Command::Streams::Standard
                 ? spawn(command, {{in.get(), 0}, {out.get(), 1}, {err.get(), 2}})
                 : spawn(command, {{nothing.get(), 0}, {err.get(), 1}, {err.get(), 2}, {in.get(), 3}, {out.get(), 4}});
    };
    pid_ = command.writable.empty() ? start() : warden_.emplace(command.writable, start).group();
  }
  exit_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)));
}

Process::~Process() { stop(); }

void Process::send_what_fits() {
  const ssize_t count = unsent.empty() ? 0 : write(input_.get(), unsent.data() + sent_, unsent.size() - sent_);
  sent_ = count >= 0 ? sent_ + count : errno == EAGAIN ? sent_ : unsent.size();
  if (sent_ * 2 >= unsent.size()) unsent.erase(0, std::exchange(sent_, 0));
  if (closing_ && unsent.empty()) input_ = Descriptor();
}

void Process::close_input_when_sent() {
  closing_ = true;
  send_what_fits();
}

std::optional<std::string> Process::take_denial() {
  if (!warden_ || !warden_->denial) return std::nullopt;
  return "tried to " + *std::exchange(warden_->denial, std::nullopt);
}

bool Process::has_exited() const {
  siginfo_t info{};
  return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Process::Event Process::pump_until(Until goal, Clock::time_point deadline) {
  for (bool exited = false;;) {
    if (goal == Until::Output && !output_) return Event::Ended;
    std::array<pollfd, 5> watched{{{output_.get(), POLLIN, 0},
                                   {errors_.get(), POLLIN, 0},
                                   {unsent.empty() ? -1 : input_.get(), POLLOUT, 0},
                                   {exit_.get(), POLLIN, 0},
                                   {warden_ ? warden_->descriptor() : -1, POLLIN, 0}}};
    // Kernels before 5.3 have no pidfd, and are asked instead.
    const int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    poll(watched.data(), watched.size(), exited ? 0 : std::clamp<int64_t>(left, 0, exit_ ? 60'000 : 5));
    if (watched[4].revents != 0) warden_->answer((watched[4].revents & POLLIN) == 0);
    if (watched[2].revents != 0) send_what_fits();
    const bool complained = watched[1].revents != 0 && drain(errors_, errors);
    if (errors.size() > 2 * errors_kept) errors.erase(0, errors.size() - errors_kept);
    if (watched[0].revents != 0 && drain(output_, output)) return Event::Output;
    // Only now, so that all that it wrote before it exited has been read.
    if (exited && (!complained || left <= 0)) return Event::Ended;
    exited = exited || (exit_ ? watched[3].revents != 0 : has_exited());
    if (left <= 0 && !exited) return Event::TimedOut;
  }
}

Process::Event Process::pump(Clock::time_point deadline) { return pump_until(Until::Output, deadline); }

bool Process::finish(Clock::time_point deadline) {
  Event event = Event::Output;
  while (event == Event::Output && output.size() <= kMaxLineBytes && Clock::now() < deadline) {
    event = pump_until(Until::Exit, deadline);
  }
  return event == Event::Ended;
}

int Process::stop() {
  if (!status_) {
    end_group(pid_);
    kill(pid_, SIGKILL);  // it may have left its group
    waitpid(pid_, &status_.emplace(), 0);
  }
  return *status_;
}

std::string describe_status(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return name ? fmt::format("was killed by SIG{}", name) : fmt::format("was killed by signal {}", WTERMSIG(status));
}

Finished run_to_end(const Command& command, std::string input, Seconds timeout) {
  Process process(command);
  process.errors_kept = kMaxLineBytes;
  process.unsent = std::move(input);
  process.close_input_when_sent();
  const bool exited = process.finish(after(timeout));
  const int status = process.stop();
  if (std::optional<std::string> denial = process.take_denial()) return {Finished::End::Denied, 0, std::move(*denial)};
  Finished finished{WIFEXITED(status) ? Finished::End::Exited : Finished::End::Killed, WEXITSTATUS(status),
                    describe_status(status), std::move(process.output), std::move(process.errors)};
  if (std::max(finished.output.size(), finished.errors.size()) >= kMaxLineBytes) {
    return {Finished::End::Flooded, 0, fmt::format("wrote more than {} MiB", kMaxLineBytes >> 20)};
  }
  if (!exited) return {Finished::End::TimedOut, 0, fmt::format("did not end within {:g} s", timeout.count())};
  return finished;
}

}  // namespace understudy
