#include "bundles/inputs.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "bundles/traces.hpp"

namespace understudy {
namespace {

bool is_skipped(std::string_view line) { return line.empty() || line.starts_with('#') || line.starts_with("//"); }

Call parse_request(std::string_view line) {
  static const std::vector<std::string> keys = {"subject", "op",    "args", "kwargs", "on",
                                                "answers", "reads", "take", "binds"};
  if (line.starts_with('[')) fail("this is a JSON array; give one request a line, as `jq -c '.[]'` writes them");
  if (line == "{") fail("this request goes on over several lines; give one request a line, as `jq -c .` writes them");
  if (line.find("}\r{") != line.npos) fail("its lines end with CR alone; save it with LF or CRLF line ends");
  Value request = parse_json(line);
  if (!request.is(Kind::Record))
    fail(R"(expected a request like {{"subject": "Words", "op": "split", "args": ["a b"]}})");
  Call call = take_call(request.record());
  for (const Member& member : request.record()) {
    if (member.key != "id") fail("unknown key \"{}\"{}", member.key, suggestion(member.key, keys));
  }
  if (call.op.empty()) fail("\"op\" is missing");
  if (!call.on && (call.op == kNew || call.op == kDrop)) fail("{} needs \"on\": a number for the object", call.op);
  if (!std::ranges::all_of(call.binds, [](const Value& n) { return n.is(Kind::Int); })) fail("\"binds\" takes numbers");
  return call;
}

template <typename Read>
auto at_line(const fs::path& path, uint64_t number, Read read) try {
  return read();
} catch (const Error& error) {
  fail("{}:{}: {}", shown(path), number, error.what());
}

}  // namespace

InputsReader::InputsReader(const fs::path& path, const Head& head)
    : head_(head), lines_(path), from_("inputs:" + path.filename().string()) {}

Call InputsReader::read_call(std::string_view line) const {
  Call call = parse_request(line);
  if (call.subject.empty() && head_.subjects.size() == 1) call.subject = head_.subjects[0].name;
  if (call.subject.empty()) fail("\"subject\" is missing");
  if (call.op != kDrop) find_operation(head_.subjects, call.subject, call.op);
  return call;
}

bool InputsReader::next_calls(std::vector<Example>& calls, size_t limit) {
  while (calls.empty()) {
    std::unique_lock lock(mutex_);
    if (rest_.empty() && !lines_.next_block(block_)) return false;
    if (rest_.empty()) rest_ = block_;
    const char* const start = rest_.data();
    uint64_t number = number_;
    for (; number_ - number < limit && !rest_.empty(); ++number_) take_line(rest_);
    const std::string taken(start, rest_.data());
    lock.unlock();
    for (std::string_view rest = taken; !rest.empty(); ++number) {
      const std::string_view line = trimmed(take_line(rest));
      if (is_skipped(line)) continue;
      Example example{.from = from_};
      example.steps.push_back({at_line(lines_.path(), number, [&] { return read_call(line); })});
      if (is_linked(example.steps[0], head_)) {
        const std::lock_guard adding(mutex_);
        linked_.emplace_back(number, std::move(example));
      } else {
        calls.push_back(std::move(example));
      }
    }
  }
  return true;
}

std::vector<Example> InputsReader::traces() {
  std::ranges::sort(linked_, {}, [](const auto& entry) { return entry.first; });
  std::set<int64_t> alive;
  std::vector<Example> calls;
  for (auto& [number, example] : linked_) {
    const Call& call = example.steps[0].call;
    if (call.op == kNew) alive.insert(*call.on);
    if (call.on && !alive.contains(*call.on)) {
      fail("{}:{}: there is no object {}; make it first with \"op\": \"$new\"", shown(lines_.path()), number, *call.on);
    }
    for (const Value& bound : call.binds) alive.insert(bound.integer());
    call.op == kDrop ? void(alive.erase(*call.on)) : calls.push_back(std::move(example));
  }
  std::vector<Gap> gaps;
  std::vector<Example> traces = assemble_traces(std::move(calls), head_, gaps);
  if (!gaps.empty())
    fail("{}: a call of {} is passed a $ref that no earlier line made", shown(lines_.path()), gaps[0].op);
  return traces;
}

std::vector<Subject> subjects_in_inputs(const fs::path& path) {
  std::vector<Subject> subjects;
  LineReader lines(path);
  for (std::string block; lines.next_block(block);) {
    uint64_t number = lines.first_line();
    for (std::string_view rest = block; !rest.empty(); ++number) {
      const std::string_view line = trimmed(take_line(rest));
      if (is_skipped(line)) continue;
      const Call call = at_line(path, number, [&] { return parse_request(line); });
      const std::string name = call.subject.empty() ? "Program" : call.subject;
      auto subject = std::ranges::find(subjects, name, &Subject::name);
      if (subject == subjects.end()) subject = subjects.insert(subject, {.name = name});
      if (call.op != kDrop && !subject->find(call.op)) subject->operations.push_back({.name = call.op});
    }
  }
  return subjects;
}

}  // namespace understudy
