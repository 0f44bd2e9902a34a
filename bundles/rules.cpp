#include "bundles/rules.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {
namespace {

const std::vector<std::string> kOutputs = {"return", "error", "changed", "calls", "stdout", "stderr", "state", "async"};

Path read_path(const YamlNode& node, const std::vector<std::string>& starts) {
  const std::string text = node.text();
  Path path = node.placing([&] { return parse_path(text); });
  const std::string& first = path[0].name;
  if (!first.empty() && std::ranges::find(starts, first) == starts.end()) {
    node.reject(fmt::format("this path cannot start with \"{}\"{}", first,
                            suggestion(first == "result" ? "return" : first, starts)));
  }
  return path;
}

Rule read_rule(const YamlNode& node) {
  node.allow_only({"op", "path", "tolerance", "unordered", "ignore", "placeholder"});
  Rule rule{.op = node.text_or("op"),
            .unordered = node.flag("unordered"),
            .ignore = node.flag("ignore"),
            .placeholder = node.flag("placeholder"),
            .place = node.place()};
  if (const YamlNode* tolerance = node.find("tolerance")) {
    rule.tolerance = tolerance->number();
    if (!std::isfinite(*rule.tolerance) || *rule.tolerance < 0) tolerance->reject("a tolerance is a number from 0 up");
  } else if (!rule.unordered && !rule.ignore && !rule.placeholder) {
    node.reject("this rule does nothing; give it a tolerance, or unordered, ignore or placeholder: true");
  }
  if (node.find("path") || rule.ignore || rule.placeholder) {
    rule.path = read_path(node.required("path"), kOutputs);
  } else if (rule.unordered) {
    rule.path = parse_path("return");
  }
  return rule;
}

Contract read_contract(const YamlNode& node) {
  node.allow_only({"requires", "ensures", "raises"});
  Contract contract{.op = node.key(), .place = node.place()};
  for (const YamlNode& item : node["requires"].items()) {
    contract.requirements.push_back(read_expression(item, call_names()));
  }
  for (const YamlNode& item : node["ensures"].items()) {
    contract.guarantees.push_back(read_expression(item, result_names()));
  }
  for (const YamlNode& item : node["raises"].items()) {
    item.allow_only({"when", "error", "from"});
    contract.raises.push_back(
        {read_expression(item.required("when"), call_names()), item.required("error").text(), item.text_or("from")});
  }
  return contract;
}

Value if_set(bool flag) { return flag ? Value(true) : Value(); }

Value texts(const std::vector<Expression>& expressions) {
  List all;
  for (const Expression& expression : expressions) all.emplace_back(expression.text());
  return all;
}

}  // namespace

bool applies_to(std::string_view op, std::string_view name) {
  if (op.empty() || op == "*" || op == name) return true;
  if (op.ends_with(".*")) op.remove_suffix(2);
  return name.starts_with(op) && name.substr(op.size()).starts_with('.');
}

std::string Rule::description() const {
  std::vector<std::string> effects;
  if (tolerance) effects.push_back("may be off by " + float_text(*tolerance));
  if (unordered) effects.emplace_back("may be in any order");
  if (ignore) effects.emplace_back("is ignored");
  if (placeholder) effects.emplace_back("is a placeholder: only which values are equal counts");
  return fmt::format("{}: {} {}", op.empty() ? "every operation" : op, path.empty() ? "any number" : path_text(path),
                     joined(effects, " and "));
}

const std::vector<std::string>& call_names() {
  static const std::vector<std::string> names = {"args", "kwargs"};
  return names;
}

const std::vector<std::string>& result_names() {
  static const std::vector<std::string> names = {"args", "kwargs", "result"};
  return names;
}

Expression read_expression(const YamlNode& node, const std::vector<std::string>& names) {
  const std::string text = node.is_null() && node.key().empty() ? "null" : node.text();
  return node.placing([&] { return Expression(text, names); });
}

Declarations read_declarations(const YamlNode& document) {
  Declarations declared;
  for (const YamlNode& node : document["compare"].items()) declared.rules.push_back(read_rule(node));
  for (const YamlNode& node : document["contracts"].members()) declared.contracts.push_back(read_contract(node));
  for (const YamlNode& node : document["externals"].items()) {
    node.allow_only({"target", "operations"});
    declared.externals.push_back({node.required("target").text(), node.required("operations").texts()});
  }
  std::vector<std::string> anywhere = kOutputs;
  anywhere.insert(anywhere.begin(), {"args", "kwargs", "answers"});
  for (const YamlNode& node : document["redact"].items()) {
    node.allow_only({"op", "path", "keep"});
    declared.redactions.push_back(
        {node.text_or("op"), read_path(node.required("path"), anywhere), node.flag("keep"), node.place()});
  }
  document["sandbox"].allow_only({"writable"});
  declared.writable = document["sandbox"]["writable"].texts();
  return declared;
}

Record to_record(const Declarations& declared) {
  Record contracts;
  for (const Contract& contract : declared.contracts) {
    List raises;
    for (const auto& [when, error, from] : contract.raises) {
      raises.emplace_back(Record{{"when", when.text()}, {"error", error}, {"from", from}});
    }
    contracts.push_back({contract.op, Record{{"requires", texts(contract.requirements)},
                                             {"ensures", texts(contract.guarantees)},
                                             {"raises", raises}}});
  }
  List rules;
  for (const Rule& rule : declared.rules) {
    rules.emplace_back(Record{{"op", rule.op},
                              {"path", path_text(rule.path)},
                              {"tolerance", rule.tolerance ? Value(*rule.tolerance) : Value()},
                              {"unordered", if_set(rule.unordered)},
                              {"ignore", if_set(rule.ignore)},
                              {"placeholder", if_set(rule.placeholder)}});
  }
  List externals;
  for (const auto& [target, operations] : declared.externals) {
    externals.emplace_back(Record{{"target", target}, {"operations", Value::from_strings(operations)}});
  }
  List redactions;
  for (const Redaction& redaction : declared.redactions) {
    redactions.emplace_back(
        Record{{"op", redaction.op}, {"path", path_text(redaction.path)}, {"keep", if_set(redaction.keep)}});
  }
  return {{"contracts", contracts},
          {"externals", externals},
          {"compare", rules},
          {"redact", redactions},
          {"sandbox", Record{{"writable", Value::from_strings(declared.writable)}}}};
}

}  // namespace understudy
