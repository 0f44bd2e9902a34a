// Requests that are sent together, and their replies. Each is the text of an object's members, without `id`.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

// Denied is by the sandbox.
enum class Fate : uint8_t { Answered, Crashed, Hung, Denied, NotRun };

class Batch {
 public:
  // Requests that depend on each other, and on no others.
  struct Unit {
    uint32_t first, count;
    uint32_t operation;  // failures are counted by it
    bool fresh;          // it needs a process to itself
    Fate fate = Fate::NotRun;
    uint32_t answered = 0;  // the request after these is to blame
  };

  void clear();
  void begin_unit(size_t operation, bool fresh);
  // Append a request's members to `text()`, then call `end_request`.
  std::string& text() { return requests_; }
  void end_request();

  std::string_view request(size_t index) const;
  std::string_view reply(size_t index) const;
  // Takes the reply to the first request of `unit` that has none.
  void answer(Unit& unit, std::string_view members);

  std::vector<Unit> units;
  std::map<uint32_t, std::string> failures;  // what happened, by a unit's `first`

 private:
  struct Exchange {
    size_t request_end;
    size_t reply_start = 0, reply_size = 0;
  };

  std::string requests_, replies_;
  std::vector<Exchange> exchanges_;
};

}  // namespace understudy
