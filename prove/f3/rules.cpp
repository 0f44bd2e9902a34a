#include "prove/f3/rules.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {
namespace {

std::vector<std::string> operations_in(const YamlNode& node, const std::string& subject,
                                       const std::vector<Subject>& subjects) {
  for (const YamlNode& item : node.items())
    item.placing([&] { return &find_operation(subjects, subject, item.text()); });
  return node.texts();
}

// The names in each `op === "name"`.
std::vector<std::string> operations_named(std::string_view text) {
  std::vector<std::string> names;
  for (size_t at = 0; (at = text.find("op", at)) != std::string_view::npos; at += 2) {
    const size_t quote = text.find_first_not_of(" =!", at + 2);
    const bool is_alone = at == 0 || std::string_view(" (!&|>").find(text[at - 1]) != std::string_view::npos;
    if (is_alone && quote != std::string_view::npos && quote > at + 3 && (text[quote] == '"' || text[quote] == '\''))
      names.emplace_back(text.substr(quote + 1, text.find(text[quote], quote + 1) - quote - 1));
  }
  return names;
}

// Follows a trace. Its whole memory is whether the ordering rule now forbids its calls.
struct Monitor {
  const TemporalRule* rule;
  bool forbids;

  bool allows(const Call& call, const Observation& seen) {
    const auto member = [&](std::string_view key) {
      return find(seen, key) ? *find(seen, key) : Value(Tag::Undefined, {});
    };
    if (rule->always) {
      const Value op = call.op, args = call.args, result = member("return"), error = member("error"),
                  state = member("state");
      return rule->always->holds(
          {{"op", &op}, {"args", &args}, {"result", &result}, {"error", &error}, {"state", &state}});
    }
    const auto is_one_of = [&](const std::vector<std::string>& names) {
      return find(seen, "return") && std::ranges::count(names, call.op) > 0;
    };
    const bool is_allowed = !forbids || !is_one_of(rule->never);
    forbids = is_one_of(rule->after) || (forbids && !is_one_of(rule->until));
    return is_allowed;
  }
};

// Counts the transitions that it looks at in `check`.
std::optional<Word> shortest_violation(const TemporalRule& rule, const Alphabet& alphabet, const RuledProgram& program,
                                       Check& check) {
  struct Point {
    State state;
    Monitor monitor;
    Word word;
  };
  std::set<std::pair<State, bool>> seen;
  for (std::deque<Point> open = {{0, {&rule, rule.after.empty()}}}; !open.empty(); open.pop_front()) {
    const Point& from = open.front();
    if (!seen.emplace(from.state, from.monitor.forbids).second) continue;
    for (const Input input : each_input(program.machine->inputs)) {
      const Transition& step = program.machine->at(from.state, input);
      if (step.output == kUnjudged) continue;
      ++check.cases;
      Point next{step.next, from.monitor, from.word + input};
      if (!next.monitor.allows(alphabet.calls[input], (*program.results)[step.output])) return next.word;
      if (step.next != kNowhere) open.push_back(std::move(next));
    }
  }
  return std::nullopt;
}

std::optional<std::string> doubt_about(const TemporalRule& rule, const Alphabet& alphabet,
                                       const RuledProgram& program) {
  if (!program.is_exact) return "the model of " + program.role + " is partial";
  bool has_state = false;
  for (size_t at = 0; at < program.results->size(); ++at)
    has_state = has_state || find((*program.results)[at], "state");
  if (rule.always && rule.always->uses("state") && !has_state)
    return "no call of the model has a state; give the subject `state` in boundary.yml";
  const std::vector<std::string> tested = operations_named(rule.always ? rule.always->text() : "");
  for (const auto* names : {&rule.never, &rule.after, &rule.until, &tested}) {
    for (const std::string& name : *names) {
      if (!std::ranges::count(alphabet.calls, name, &Call::op))
        return "the model has no call of " + name + "; record one";
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<TemporalRule> read_temporal_rules(const fs::path& boundary, const std::vector<Subject>& subjects) {
  std::vector<TemporalRule> rules;
  if (!fs::exists(boundary)) return rules;
  const YamlNode document = YamlNode::parse(read_file(boundary), shown(boundary));
  for (const YamlNode& node : document["temporal"].members()) {
    if (!find_subject(subjects, node.key()))
      node.reject("there is no subject \"" + node.key() + "\"" + suggestion(node.key(), subject_names(subjects)));
    for (const YamlNode& item : node.items()) {
      TemporalRule& rule = rules.emplace_back(TemporalRule{node.key(), "", item.place()});
      if (item.find("always")) {
        item.allow_only({"always"});
        rule.text =
            "always " +
            rule.always.emplace(read_expression(item["always"], {"op", "args", "result", "error", "state"})).text();
        for (const std::string& name : operations_named(rule.text))
          item["always"].placing([&] { return &find_operation(subjects, rule.subject, name); });
        continue;
      }
      rule.never = operations_in(item.required("never"), rule.subject, subjects);
      rule.after = operations_in(item["after"], rule.subject, subjects);
      rule.until = operations_in(item["until"], rule.subject, subjects);
      if (rule.never.empty()) item.reject("\"never\" names no operation");
      rule.text = "never " + joined(rule.never, " or ");
      if (!rule.after.empty()) rule.text += " after " + joined(rule.after, " or ");
      if (!rule.until.empty()) rule.text += " until " + joined(rule.until, " or ");
    }
  }
  return rules;
}

Check check_rule(const TemporalRule& rule, const Alphabet& alphabet, const RuledProgram& program) {
  Check check{.name = rule.subject + ": " + rule.text, .level = "f3", .runner = "rule on " + program.role};
  check.assumptions = {"A rule is checked for the calls of the model, with their arguments."};
  if (!program.machine) {
    check.reason = program.role + " could not be learned";
    return check;
  }
  try {
    const std::optional<Word> word = shortest_violation(rule, alphabet, program, check);
    check.reason =
        word ? "the model of " + program.role + " breaks it on " + alphabet.labels(*word) + ", but no run bore that out"
             : doubt_about(rule, alphabet, program);
    const std::optional<Outputs> outputs = word ? program.run(*word) : std::nullopt;
    if (!word || !outputs) return check;
    Monitor monitor{&rule, rule.after.empty()};
    List steps;
    for (size_t at = 0; at < outputs->size() && (*outputs)[at] != kUnjudged && check.differences.empty(); ++at) {
      const Call& call = alphabet.calls[(*word)[at]];
      const Observation& seen = (*program.results)[(*outputs)[at]];
      steps.emplace_back(Record{{"op", call.op}, {"args", call.args}});
      if (monitor.allows(call, seen)) continue;
      check.reason.reset();
      check.differences.push_back({.at = "return",
                                   .input = Record{{"steps", steps}},
                                   .legacy = Record{{"contract", rule.text}},
                                   .replacement = seen,
                                   .from = "generated",
                                   .hint = rule.place + ": " + program.role + " breaks this rule"});
    }
  } catch (const Error& error) {
    check.reason = rule.place + ": " + error.what();
  }
  return check;
}

}  // namespace understudy
