#include "bundles/head.hpp"

#include <algorithm>

#include "bundles/ids.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {
namespace {

uint64_t count_in(const YamlNode& node, std::string_view key) {
  return node.find(key) ? static_cast<uint64_t>(node[key].number()) : 0;
}

Operation read_operation(const YamlNode& node) {
  node.allow_only({"parameters", "args", "returns", "errors", "examples"});
  return {.name = node.key(),
          .parameters = node["parameters"].texts(),
          .args = node["args"].texts(),
          .returns = node.text_or("returns"),
          .errors = node["errors"].texts(),
          .examples = count_in(node, "examples")};
}

Value to_value(const Subject& subject) {
  Record operations;
  for (const Operation& operation : subject.operations) {
    operations.push_back({operation.name, Record{{"parameters", Value::from_strings(operation.parameters)},
                                                 {"args", Value::from_strings(operation.args)},
                                                 {"returns", operation.returns},
                                                 {"errors", Value::from_strings(operation.errors)},
                                                 {"examples", operation.examples}}});
  }
  Record members{{"target", subject.target}, {"stateful", subject.stateful ? Value(true) : Value()}};
  if (subject.state) members.push_back({"state", subject.state->text()});
  members.push_back({"operations", operations});
  return members;
}

}  // namespace

std::string Head::legacy_description() const {
  return language.empty() ? "a program in an unknown language" : std::string(trimmed(language + " " + runtime));
}

void check_format(const YamlNode& document) {
  if (document.required("format").number() != kFormat) {
    document["format"].reject(fmt::format("this is format {}, and this understudy reads format {}; upgrade it",
                                          document["format"].text(), kFormat));
  }
}

Head read_head(const YamlNode& document) {
  check_format(document);
  document.allow_only({"format", "legacy", "subjects", "contracts", "externals", "compare", "redact", "sandbox",
                       "invariants", "models", "effects", "coverage", "gaps", "assumptions"});
  const YamlNode& legacy = document["legacy"];
  Head head{.language = legacy.text_or("language"),
            .runtime = legacy.text_or("runtime"),
            .observes = legacy.flag("observes"),
            .declared = read_declarations(document),
            .assumptions = document["assumptions"].texts()};
  for (const YamlNode& variable : legacy["environment"].members()) head.environment[variable.key()] = variable.text();
  for (const YamlNode& node : document["subjects"].members()) {
    Subject& subject = head.subjects.emplace_back(read_subject(node));
    for (const YamlNode& operation : node["operations"].members())
      subject.operations.push_back(read_operation(operation));
  }
  for (const YamlNode& mined : document["invariants"].items()) {
    head.invariants.push_back({mined.text_or("op"), mined.text_or("holds"), count_in(mined, "support")});
  }
  for (const YamlNode& model : document["models"].items()) head.models.push_back(model.value());
  for (const YamlNode& op : document["effects"].members()) head.effects.push_back({op.key(), op.value()});
  for (const YamlNode& file : document["coverage"].items()) {
    head.coverage.push_back({file.text_or("file"), count_in(file, "lines"), count_in(file, "reached")});
  }
  for (const YamlNode& gap : document["gaps"].items()) {
    head.gaps.push_back({gap.text_or("kind"), gap.text_or("op"), gap.text_or("at"), gap.text_or("detail"),
                         gap.text_or("remedy"), count_in(gap, "count")});
  }
  return head;
}

Record to_record(const Head& head) {
  Record environment;
  for (const auto& [name, value] : head.environment) environment.push_back({name, value});
  Record subjects;
  for (const Subject& subject : head.subjects) subjects.push_back({subject.name, to_value(subject)});
  Record members{{"format", kFormat},
                 {"legacy", Record{{"language", head.language},
                                   {"runtime", head.runtime},
                                   {"observes", head.observes},
                                   {"environment", environment}}},
                 {"subjects", subjects}};
  for (Member& member : to_record(head.declared)) members.push_back(std::move(member));
  List invariants;
  for (const Invariant& mined : head.invariants) {
    invariants.emplace_back(Record{
        {"id", id_of(mined)}, {"op", mined.op}, {"holds", mined.holds}, {"support", mined.support}, {"from", "mined"}});
  }
  members.push_back({"invariants", invariants});
  members.push_back({"models", head.models});
  members.push_back({"effects", head.effects});
  List coverage;
  for (const auto& [file, lines, reached] : head.coverage) {
    coverage.emplace_back(Record{{"file", file}, {"lines", lines}, {"reached", reached}});
  }
  members.push_back({"coverage", coverage});
  List gaps;
  for (const Gap& gap : head.gaps) {
    Record& fields = gaps.emplace_back(to_value(gap)).record();
    fields.insert(fields.begin(), {"id", id_of(gap)});
  }
  members.push_back({"gaps", gaps});
  members.push_back({"assumptions", Value::from_strings(head.assumptions)});
  return without_blanks(members).record();
}

void add_gap(std::vector<Gap>& gaps, Gap gap) {
  const auto same = std::ranges::find_if(gaps, [&](const Gap& other) {
    return std::tie(other.kind, other.op, other.at, other.detail) == std::tie(gap.kind, gap.op, gap.at, gap.detail);
  });
  if (same == gaps.end()) {
    gaps.push_back(std::move(gap));
  } else {
    same->count += gap.count;
  }
}

}  // namespace understudy
