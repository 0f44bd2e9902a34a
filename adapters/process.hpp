// A child process in a group of its own, which ends with it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "adapters/sandbox.hpp"
#include "bundles/files.hpp"
#include "bundles/head.hpp"

namespace understudy {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Clock::time_point after(Seconds wait) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
}

struct Command {
  enum class Streams {
    Standard,  // pipes on stdin, stdout and stderr
    Private,   // input on descriptor 3 and output on 4; stdout joins stderr
    Inherited,
  };

  std::vector<std::string> words;
  fs::path folder;
  Environment variables;  // over this process's own; an empty value unsets
  Streams streams = Streams::Standard;
  // Runs in the child before the program, so it may only make system calls. If it returns false, the program does not
  // start.
  std::function<bool()> confine;
  // If there are any, it runs in the sandbox and may write only there.
  std::vector<fs::path> writable;
};

// As a shell would find it from `folder`. Empty if there is none.
fs::path find_executable(const std::string& word, const fs::path& folder);

class Process {
 public:
  // Throws an Error if it cannot be started.
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  ~Process();

  // What to write to it, and what it wrote. The caller appends to the first, and erases from the second.
  std::string unsent, output;
  // The end of its stderr: at most this many bytes, or twice as many.
  std::string errors;
  size_t errors_kept = 2048;

  pid_t id() const { return pid_; }

  void send_what_fits();
  void close_input_when_sent();

  // What the sandbox has refused it since this was last asked, if anything: "tried to change /etc/passwd".
  std::optional<std::string> take_denial();

  enum class Event { Output, Ended, TimedOut };
  // Writes and reads until more output has come, or none ever can, or the deadline has passed.
  Event pump(Clock::time_point deadline);
  // Reads on until it exits, or has written more than a line may hold. Whether it exited.
  bool finish(Clock::time_point deadline);

  // Kills what is left of the group, and returns the status as waitpid gives it.
  int stop();

 private:
  enum class Until { Output, Exit };
  Event pump_until(Until goal, Clock::time_point deadline);
  bool has_exited() const;

  pid_t pid_ = 0;
  std::optional<Warden> warden_;
  Descriptor input_, output_, errors_, exit_;
  size_t sent_ = 0;
  bool closing_ = false;
  std::optional<int> status_;
};

// "exited with status 3", "was killed by SIGSEGV".
std::string describe_status(int status);

struct Finished {
  enum class End { Exited, Killed, TimedOut, Flooded, Denied };

  End end;
  int code = 0;  // if it exited
  std::string description, output, errors;

  bool succeeded() const { return end == End::Exited && code == 0; }
};

Finished run_to_end(const Command& command, std::string input, Seconds timeout);

}  // namespace understudy
