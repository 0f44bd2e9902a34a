// A report as JSON: the model's own levels are indented, and each value stands whole on one line.
#include "bundles/json.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

std::string hex_words(const std::vector<uint64_t>& numbers) {
  std::string text(numbers.size() * 17, ' ');
  char* word = text.data();
  for (uint64_t number : numbers) {
    for (int digit = 15; digit >= 0; --digit, number >>= 4) word[digit] = "0123456789abcdef"[number & 15];
    word += 17;
  }
  if (!text.empty()) text.pop_back();
  return text;
}

Value to_value(const Change& change) {
  Record members{{"at", change.at}};
  if (change.legacy) members.push_back({"legacy", *change.legacy});
  if (change.replacement) members.push_back({"replacement", *change.replacement});
  return members;
}

class ReportWriter {
 public:
  explicit ReportWriter(bool with_fingerprints) : with_fingerprints_(with_fingerprints) {}

  std::string document(const Report& report) && {
    const Totals totals = report.totals();
    open('{');
    member("schema", 1);
    member("verdict", verdict_name(report.verdict()));
    member("totals", Record{{"passed", totals.passed},
                            {"failed", totals.failed},
                            {"waived", totals.waived},
                            {"skipped", totals.skipped},
                            {"inconclusive", totals.inconclusive}});
    member("bundle", report.bundle);
    member("legacy", report.legacy);
    member("replacement", report.replacement);
    member("seed", report.seed ? Value::from_digits(std::to_string(*report.seed)) : Value());
    const std::optional<ReplayShare>& share = report.replay;
    member("replay",
           share ? Record{{"examples", share->examples}, {"matched", share->matched}, {"fail_under", share->fail_under}}
                 : Value());
    list("checks", report.checks);
    list("rules", report.rules);
    list("waivers", report.waivers);
    list("assumptions", report.assumptions);
    list("gaps", report.gaps);
    close('}');
    out_ += '\n';
    return std::move(out_);
  }

 private:
  void write(const Check& check) {
    open('{');
    member("name", check.name);
    member("level", check.level);
    member("runner", check.runner);
    member("verdict", verdict_name(check.verdict()));
    member("cases", check.cases);
    member("scope", check.scope);
    list("assumptions", check.assumptions);
    list("excluded", check.excluded);
    member("reason", check.reason ? Value(*check.reason) : Value());
    member("skipped", check.skipped);
    list("differences", check.differences);
    list("waived", check.waived);
    if (!check.graph.empty()) member("graph", check.graph);
    close('}');
  }

  void write(const Difference& difference) {
    open('{');
    member("id", difference.id);
    member("count", difference.count);
    member("at", difference.at);
    member("input", difference.input);
    member("legacy", difference.legacy);
    member("replacement", difference.replacement);
    list("changes", difference.changes);
    list("others", difference.others);
    member("from", difference.from);
    member("hint", difference.hint);
    member("waiver", difference.waiver);
    if (with_fingerprints_) member("fingerprints", hex_words(difference.fingerprints));
    close('}');
  }

  void write(const WaiverUse& waiver) {
    open('{');
    member("id", waiver.id);
    member("op", waiver.op);
    member("reason", waiver.reason);
    member("approved_by", waiver.approved_by);
    member("date", waiver.date);
    member("expires", waiver.expires);
    member("when", waiver.when);
    member("expired", waiver.expired);
    member("matched", waiver.matched);
    close('}');
  }

  void write(const Exclusion& exclusion) { write(Record{{"reason", exclusion.reason}, {"count", exclusion.count}}); }
  void write(const Change& change) { write(to_value(change)); }
  void write(const Gap& gap) { write(to_value(gap)); }
  void write(const Value& value) { write_json(out_, value); }

  template <typename Item>
  void list(std::string_view name, const std::vector<Item>& items) {
    key(name);
    open('[');
    for (const Item& item : items) {
      next();
      write(item);
    }
    close(']');
  }

  void member(std::string_view name, const Value& value) {
    key(name);
    write(value);
  }

  void key(std::string_view name) {
    next();
    out_.append("\"").append(name).append("\": ");
  }

  void open(char bracket) {
    out_ += bracket;
    ++depth_;
  }

  void next() {
    if (!just_opened()) out_ += ',';
    new_line();
  }

  void close(char bracket) {
    --depth_;
    if (!just_opened()) new_line();
    out_ += bracket;
  }

  bool just_opened() const { return out_.back() == '{' || out_.back() == '['; }
  void new_line() { out_.append("\n").append(2 * depth_, ' '); }

  std::string out_;
  size_t depth_ = 0;
  bool with_fingerprints_;
};

}  // namespace

std::string json_report(const Report& report, bool with_fingerprints) {
  return ReportWriter(with_fingerprints).document(report);
}

}  // namespace understudy
