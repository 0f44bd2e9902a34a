// Reads a JSON report back into the model. Verdicts follow from the evidence, so a stored one that disagrees with it is
// an error.
#include <charconv>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

// A part of the document, which knows its path. One that is missing reads as empty, unless it is `required`.
class Part {
 public:
  Part(const Value* value, std::string path) : value_(value), path_(std::move(path)) {}

  Part operator[](std::string_view key) const {
    if (!value_ || !value_->is(Kind::Record)) refuse("an object");
    return {value_->find(key), path_ + (path_.empty() ? "" : ".") + std::string(key)};
  }

  Part required(std::string_view key) const {
    Part member = (*this)[key];
    if (!member.value_) fail("{} is missing; is this a report written with --format json?", member.path_);
    return member;
  }

  bool given() const { return value_ && !value_->is(Kind::Null); }
  std::optional<Value> value() const { return value_ ? std::optional(*value_) : std::nullopt; }
  std::string text() const { return has(Kind::String, "a string") ? value_->string() : ""; }
  bool truth() const { return has(Kind::Bool, "true or false") && value_->boolean(); }
  Record record() const { return has(Kind::Record, "an object") ? value_->record() : Record(); }

  double number() const {
    if (!value_ || !is_number(*value_)) refuse("a number");
    return to_double(*value_);
  }

  uint64_t count() const {
    if (value_ && value_->is(Kind::Int) && value_->integer() >= 0) return value_->integer();
    const std::string digits = value_ && value_->is(Tag::Int) ? value_->payload().string() : "";
    uint64_t number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
      refuse("a whole number from 0 to 2^64 - 1");
    }
    return number;
  }

  std::vector<uint64_t> hex_words() const {
    std::vector<uint64_t> numbers;
    if (!has(Kind::String, "a string")) return numbers;
    const std::string& words = value_->string();
    numbers.reserve(words.size() / 17 + 1);
    for (size_t at = 0; at < words.size(); at += 17) {
      const char* first = words.data() + at;
      const char* last = std::from_chars(first, words.data() + words.size(), numbers.emplace_back(), 16).ptr;
      if (last != first + 16 || (at + 16 < words.size() && *last != ' ')) refuse("words of 16 hex digits");
    }
    return numbers;
  }

  template <typename Read>
  auto each(Read read) const {
    std::vector<std::invoke_result_t<Read, const Part&>> items;
    if (!has(Kind::List, "a list")) return items;
    for (const Value& item : value_->list()) {
      items.push_back(std::invoke(read, Part(&item, fmt::format("{}[{}]", path_, items.size()))));
    }
    return items;
  }

  void expect_verdict(Verdict evident) const {
    const Part stored = required("verdict");
    if (stored.text() == verdict_name(evident)) return;
    fail("{} is {}, but the evidence in the report gives \"{}\"; run the check again", stored.path_,
         to_json(*stored.value_), verdict_name(evident));
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    fail("{} must be {}", path_.empty() ? "a report" : path_, wanted);
  }

 private:
  bool has(Kind kind, std::string_view wanted) const {
    if (value_ && !value_->is(kind)) refuse(wanted);
    return value_ != nullptr;
  }

  const Value* value_;
  std::string path_;
};

Value read_value(const Part& part) { return part.value().value_or(Value()); }

Change read_change(const Part& part) {
  return {part.required("at").text(), part["legacy"].value(), part["replacement"].value()};
}

Difference read_difference(const Part& part) {
  return {.id = part.required("id").text(),
          .count = part.required("count").count(),
          .at = part.required("at").text(),
          .input = read_value(part.required("input")),
          .legacy = read_value(part.required("legacy")),
          .replacement = read_value(part.required("replacement")),
          .changes = part["changes"].each(read_change),
          .others = part["others"].each(read_value),
          .from = part["from"].text(),
          .hint = part["hint"].text(),
          .waiver = part["waiver"].text(),
          .fingerprints = part["fingerprints"].hex_words()};
}

Exclusion read_exclusion(const Part& part) { return {part.required("reason").text(), part.required("count").count()}; }

Check read_check(const Part& part) {
  Check check{.name = part.required("name").text(),
              .level = part.required("level").text(),
              .runner = part["runner"].text(),
              .cases = part.required("cases").count(),
              .scope = part["scope"].record(),
              .assumptions = part["assumptions"].each(&Part::text),
              .excluded = part["excluded"].each(read_exclusion),
              .reason = part["reason"].given() ? std::optional(part["reason"].text()) : std::nullopt,
              .skipped = part["skipped"].truth() || part["verdict"].text() == verdict_name(Verdict::Skipped),
              .differences = part["differences"].each(read_difference),
              .waived = part["waived"].each(read_difference),
              .graph = part["graph"].text()};
  part.expect_verdict(check.verdict());
  return check;
}

WaiverUse read_waiver(const Part& part) {
  return {.id = part.required("id").text(),
          .op = part["op"].text(),
          .reason = part["reason"].text(),
          .approved_by = part["approved_by"].text(),
          .date = part["date"].text(),
          .expires = part["expires"].text(),
          .when = part["when"].text(),
          .expired = part["expired"].truth(),
          .matched = part.required("matched").count()};
}

Gap read_gap(const Part& part) {
  return {.kind = part["kind"].text(),
          .op = part["op"].text(),
          .at = part["at"].text(),
          .detail = part["detail"].text(),
          .remedy = part["remedy"].text(),
          .count = part.required("count").count()};
}

ReplayShare read_share(const Part& part) {
  return {part.required("examples").count(), part.required("matched").count(), part.required("fail_under").number()};
}

}  // namespace

Report parse_report(std::string_view json) {
  const Value document = parse_json(json);
  const Part part(&document, "");
  if (part.required("schema").count() != 1) part["schema"].refuse("1; another version of understudy wrote this report");
  Report report{.bundle = part["bundle"].text(),
                .legacy = part["legacy"].text(),
                .replacement = part["replacement"].text(),
                .seed = part["seed"].given() ? std::optional(part["seed"].count()) : std::nullopt,
                .replay = part["replay"].given() ? std::optional(read_share(part["replay"])) : std::nullopt,
                .checks = part.required("checks").each(read_check),
                .rules = part["rules"].each(&Part::text),
                .waivers = part["waivers"].each(read_waiver),
                .assumptions = part["assumptions"].each(&Part::text),
                .gaps = part["gaps"].each(read_gap)};
  part.expect_verdict(report.verdict());
  return report;
}

}  // namespace understudy
