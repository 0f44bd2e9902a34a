#include "adapters/connection.hpp"

#include <array>
#include <charconv>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

// How long a program has to exit by itself, once its input is closed.
constexpr Seconds kGrace{0.25};

// `{"id":7,`
std::string_view line_start(std::array<char, 32>& buffer, uint64_t id) {
  char* end = std::to_chars(std::copy_n(R"({"id":)", 6, buffer.begin()), buffer.end() - 1, id).ptr;
  *end = ',';
  return {buffer.data(), end + 1};
}

}  // namespace

std::string Failure::text() const {
  const std::string_view said = trimmed(errors);
  return readable(said.empty() ? description : fmt::format("{}; it last wrote:\n{}", description, said));
}

std::string reply_members(std::string_view line, uint64_t id, bool id_required) try {
  Value reply = parse_json(line);
  if (!reply.is(Kind::Record)) fail("not an object");
  const std::optional<Value> stated = take(reply.record(), "id");
  if (id_required && (!stated || (*stated != id && *stated != static_cast<double>(id))))
    fail("its id should be {}", id);
  std::string members;
  for (const auto& [key, value] : reply.record()) write_member(members, key, value);
  return members;
} catch (const Error& error) {
  fail("wrote a line that is no reply ({}): {}", error.what(), abridged(trimmed(line), 200));
}

Connection::~Connection() {
  if (failure_ || received_ < sent_) return;
  hang_up();
  process_.finish(after(kGrace));
}

void Connection::send(std::string_view members) {
  std::array<char, 32> buffer{};
  process_.unsent.append(line_start(buffer, ++sent_)).append(members).append("}\n");
}

std::nullopt_t Connection::give_up(Fate fate, std::string description) {
  process_.stop();
  failure_ = {fate, std::move(description) + (received_ == 0 ? denied_at_start_ : ""), process_.errors};
  return std::nullopt;
}

std::optional<std::string_view> Connection::receive(Seconds timeout) {
  std::string& output = process_.output;
  std::optional<Clock::time_point> deadline;
  std::string_view line;
  for (size_t searched = consumed_; line.empty() || line == "\r";) {
    if (const size_t end = output.find('\n', searched); end != std::string::npos) {
      line = std::string_view(output).substr(consumed_, end - consumed_);
      searched = consumed_ = end + 1;
      continue;
    }
    output.erase(0, std::exchange(consumed_, 0));
    line = {};
    searched = output.size();
    if (searched > kMaxLineBytes) {
      return give_up(Fate::Crashed, fmt::format("wrote a line of more than {} MiB", kMaxLineBytes >> 20));
    }
    const bool late = deadline && Clock::now() > *deadline;
    if (!deadline) deadline = after(timeout);
    const Process::Event event = late ? Process::Event::TimedOut : process_.pump(*deadline);
    // What a program tries as it starts is no call's doing, and it may well do without.
    if (std::optional<std::string> denial = process_.take_denial()) {
      if (received_ > 0) return give_up(Fate::Denied, std::move(*denial));
      denied_at_start_ = ", after it " + *denial;
    }
    if (event == Process::Event::TimedOut) {
      return give_up(Fate::Hung, fmt::format("gave no reply within {:g} s", timeout.count()));
    }
    if (event == Process::Event::Ended) {
      const bool exited = process_.finish(after(kGrace));
      return give_up(Fate::Crashed, exited ? describe_status(process_.stop()) : "closed its output");
    }
  }
  std::array<char, 32> buffer{};
  const std::string_view start = line_start(buffer, ++received_);
  if (line.starts_with(start) && line.ends_with('}')) return line.substr(start.size(), line.size() - start.size() - 1);
  try {
    return rewritten_ = reply_members(line, received_, true);
  } catch (const Error& error) {
    return give_up(Fate::Crashed, error.what());
  }
}

}  // namespace understudy
