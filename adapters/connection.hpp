// The protocol's framing over one process: numbered request lines out, and reply lines back in the same order.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "adapters/batch.hpp"
#include "adapters/process.hpp"

namespace understudy {

struct Failure {
  Fate fate;
  std::string description;  // "exited with status 1"
  std::string errors;       // the end of its stderr

  std::string text() const;
};

// The members of a reply, without its id. Throws an Error if `line` is no reply to request `id`.
std::string reply_members(std::string_view line, uint64_t id, bool id_required);

class Connection {
 public:
  explicit Connection(const Command& command) : process_(command) {}
  ~Connection();

  void send(std::string_view members);
  void flush() { process_.send_what_fits(); }
  // Lets the program start to exit, while the caller does something else.
  void hang_up() { process_.close_input_when_sent(); }

  // The next reply's members, valid until the next call. If there is none, the process is ended and `failure` says why.
  std::optional<std::string_view> receive(Seconds timeout);
  const Failure& failure() const { return *failure_; }

 private:
  std::nullopt_t give_up(Fate fate, std::string description);

  Process process_;
  uint64_t sent_ = 0, received_ = 0;
  size_t consumed_ = 0;
  std::string rewritten_, denied_at_start_;
  std::optional<Failure> failure_;
};

}  // namespace understudy
