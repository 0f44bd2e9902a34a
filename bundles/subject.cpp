#include "bundles/subject.hpp"

#include <algorithm>

#include "bundles/rules.hpp"
#include "bundles/yaml.hpp"

namespace understudy {

const Operation* Subject::find(std::string_view operation) const {
  const auto found = std::ranges::find(operations, operation, &Operation::name);
  return found == operations.end() ? nullptr : &*found;
}

Operation* Subject::find(std::string_view operation) {
  return const_cast<Operation*>(std::as_const(*this).find(operation));
}

std::vector<std::string> Subject::operation_names() const {
  std::vector<std::string> names;
  for (const Operation& operation : operations) names.push_back(operation.name);
  return names;
}

const Subject* find_subject(const std::vector<Subject>& subjects, std::string_view name) {
  const auto found = std::ranges::find(subjects, name, &Subject::name);
  return found == subjects.end() ? nullptr : &*found;
}

const Operation& find_operation(const std::vector<Subject>& subjects, std::string_view subject, std::string_view name) {
  const Subject* owner = find_subject(subjects, subject);
  if (!owner) fail("there is no subject \"{}\"{}", subject, suggestion(subject, subject_names(subjects)));
  const Operation* operation = owner->find(name);
  if (!operation) fail("{} has no operation \"{}\"{}", subject, name, suggestion(name, owner->operation_names()));
  return *operation;
}

std::vector<std::string> subject_names(const std::vector<Subject>& subjects) {
  std::vector<std::string> names;
  for (const Subject& subject : subjects) names.push_back(subject.name);
  return names;
}

Subject read_subject(const YamlNode& node) {
  node.allow_only({"target", "operations", "state", "stateful"});
  Subject subject{
      .name = node.key(), .target = node.text_or("target"), .stateful = node.flag("stateful"), .place = node.place()};
  if (node.find("state")) subject.state = read_expression(node["state"], {"self"});
  return subject;
}

}  // namespace understudy
