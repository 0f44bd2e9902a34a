// What must not outlive a command, even one that is interrupted: process groups, scratch folders and half-written
// files.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>

namespace understudy {

// Call it before any thread starts. SIGINT, SIGTERM and SIGHUP then end what is registered here, and then this process.
void clean_up_on_interrupt();

// Runs `start`, which returns the id of a new process group, so that no interrupt can come between.
pid_t start_group(const std::function<pid_t()>& start);
void end_group(pid_t group);

void remove_on_interrupt(const std::filesystem::path& path);
void remove_now(const std::filesystem::path& path);

// A private temporary folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace understudy
