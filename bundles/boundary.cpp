#include "bundles/boundary.hpp"

#include "bundles/files.hpp"
#include "bundles/yaml.hpp"

namespace understudy {

Boundary load_boundary(const Project& project) {
  if (!fs::exists(project.boundary)) {
    fail("{}: no such file; `understudy init` writes one to fill in", shown(project.boundary));
  }
  const YamlNode document = YamlNode::parse(read_file(project.boundary), shown(project.boundary));
  document.allow_only(
      {"legacy", "subjects", "driver", "contracts", "externals", "compare", "redact", "sandbox", "temporal"});
  // f3 reads these.
  for (const YamlNode& subject : document["temporal"].members()) {
    for (const YamlNode& rule : subject.items()) rule.allow_only({"always", "never", "after", "until"});
  }
  const fs::path root = project.root_of(project.boundary);
  Boundary boundary{.legacy = read_program(document["legacy"], root),
                    .driver = document["driver"].texts(),
                    .declared = read_declarations(document)};
  for (const YamlNode& node : document.required("subjects").members()) {
    Subject& subject = boundary.subjects.emplace_back(read_subject(node));
    for (const YamlNode& item : node["operations"].items()) {
      if (!subject.find(item.text())) subject.operations.push_back({.name = item.text(), .place = item.place()});
    }
    if (node.find("operations") && subject.operations.empty()) {
      node["operations"].reject("\"operations\" is empty; leave it out to record every public one");
    }
  }
  if (boundary.subjects.empty()) document["subjects"].reject("name at least one subject to record");
  return boundary;
}

void check_names(const Declarations& declared, const std::vector<Subject>& subjects) {
  std::vector<std::string> names;
  for (const Subject& subject : subjects) {
    for (const Operation& operation : subject.operations) names.push_back(subject.name + "." + operation.name);
  }
  const auto check = [&](const std::string& op, const std::string& place, bool exactly) {
    for (const std::string& name : names) {
      if (exactly ? op == name : applies_to(op, name)) return;
    }
    fail("{}: there is no operation \"{}\"{}", place, op, suggestion(op, names));
  };
  for (const Rule& rule : declared.rules) check(rule.op, rule.place, false);
  for (const Redaction& redaction : declared.redactions) check(redaction.op, redaction.place, false);
  for (const Contract& contract : declared.contracts) check(contract.op, contract.place, true);
}

}  // namespace understudy
