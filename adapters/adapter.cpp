#include "adapters/adapter.hpp"

#include <algorithm>

#include "bundles/yaml.hpp"

namespace understudy {
namespace {

Mapping read_mapping(const YamlNode& node, bool external) {
  Mapping mapping{.place = node.place()};
  if (!node.is_null() && !node.is_mapping()) {
    mapping.call = node.text();
    return mapping;
  }
  std::vector<std::string> keys = {"call", "args", "kwargs", "result"};
  if (external) keys.emplace_back("async");
  node.allow_only(keys);
  mapping.call = node.text_or("call");
  mapping.async = node.flag("async");
  if (node.find("args")) mapping.args.emplace();
  for (const YamlNode& item : node["args"].items()) mapping.args->push_back(read_expression(item, call_names()));
  for (const YamlNode& member : node["kwargs"].members()) {
    mapping.kwargs.emplace_back(member.key(), read_expression(member, call_names()));
  }
  if (node.find("result"))
    mapping.result = read_expression(node["result"], external ? std::vector<std::string>{"result"} : result_names());
  if (mapping.result && !external && !mapping.result->uses("result")) {
    node["result"].reject(
        "this does not use `result`, so it would check nothing; to leave a result out, add an `ignore` rule");
  }
  return mapping;
}

SubjectMapping read_subject_mapping(const YamlNode& node, const Head& head) {
  const Subject* subject = find_subject(head.subjects, node.key());
  if (!subject) {
    node.reject(fmt::format("the bundle has no subject \"{}\"{}", node.key(),
                            suggestion(node.key(), subject_names(head.subjects))));
  }
  const Subject own = read_subject(node);
  if (node.find("stateful")) node["stateful"].reject("\"stateful\" belongs in boundary.yml");
  if (own.state && !subject->state)
    node["state"].reject("boundary.yml gave this subject no `state` to compare this with");
  SubjectMapping mapping{.state = own.state, .place = node.place()};
  if (node.find("target")) mapping.target = own.target;
  for (const YamlNode& operation : node["operations"].members()) {
    const std::string& name = operation.key();
    if (name != kNew) operation.placing([&] { find_operation(head.subjects, subject->name, name); });
    mapping.operations[name] = read_mapping(operation, false);
  }
  return mapping;
}

std::vector<std::string> external_names(const Head& head) {
  std::vector<std::string> names;
  for (const auto& [target, operations] : head.declared.externals) {
    for (const std::string& operation : operations) names.push_back(fmt::format("{}.{}", target, operation));
  }
  return names;
}

void read_adapter(const YamlNode& document, const Head& head, Adapter& adapter) {
  document.allow_only({"replacement", "subjects", "errors", "classes", "externals"});
  adapter.replacement = read_program(document["replacement"], adapter.replacement.root);
  for (const YamlNode& node : document["subjects"].members())
    adapter.subjects[node.key()] = read_subject_mapping(node, head);
  for (const YamlNode& node : document["classes"].members()) adapter.classes[node.key()] = node.text();
  for (const YamlNode& node : document["errors"].members()) {
    if ((adapter.errors[node.key()] = node.texts()).empty()) node.reject("name the replacement's error type");
  }
  const std::vector<std::string> externals = external_names(head);
  for (const YamlNode& node : document["externals"].members()) {
    if (std::ranges::count(externals, node.key()) == 0) {
      node.reject(fmt::format("the bundle has no external \"{}\"{}", node.key(), suggestion(node.key(), externals)));
    }
    const Mapping& mapping = adapter.externals[node.key()] = read_mapping(node, true);
    if (!mapping.call.empty() && mapping.call.find('.') == std::string::npos) {
      node.reject("an external's `call` is TARGET.OPERATION, such as Outbox.post");
    }
  }
}

}  // namespace

Adapter load_adapter(const Project& project, const std::vector<std::string>& required, const Head& head,
                     const Program& instead) {
  Adapter adapter;
  adapter.replacement.root = project.root_of(project.adapter);
  if (project.adapter_named || fs::exists(project.adapter)) {
    read_adapter(YamlNode::parse(read_file(project.adapter), shown(project.adapter)), head, adapter);
  }
  if (!instead.words.empty()) adapter.replacement = instead;
  adapter.replacement.require_instead(required);
  if (adapter.replacement.words.empty()) {
    fail("there is no replacement to check; give --require FILE, or describe it under `replacement:` in {}",
         shown(project.adapter));
  }
  // A bare name is an installed module, most likely a later version of the legacy.
  Program& program = adapter.replacement;
  const auto is_bare = [&](const std::string& word) {
    return word.find_first_of("./") == word.npos && !fs::exists(program.root / word);
  };
  if (program.form == Program::Form::Require && program.language.empty() && std::ranges::all_of(program.words, is_bare))
    program.language = head.language;
  return adapter;
}

Launch replacement_launch(const Adapter& adapter, const Head& head, Seconds timeout) {
  Launch launch{"the replacement", adapter.replacement, head.subjects, {}, head.environment, timeout};
  launch.writable = head.declared.writable;
  for (Subject& subject : launch.subjects) {
    const auto found = adapter.subjects.find(subject.name);
    if (found == adapter.subjects.end()) continue;
    const SubjectMapping& mapped = found->second;
    subject.target = mapped.target.value_or(subject.target);
    if (mapped.state) subject.state = mapped.state;
    if (mapped.operations.contains(kNew) && !subject.find(kNew))
      subject.operations.push_back({.name = std::string(kNew)});
    for (Operation& operation : subject.operations) {
      const auto mapping = mapped.operations.find(operation.name);
      if (mapping != mapped.operations.end() && !mapping->second.call.empty()) operation.name = mapping->second.call;
    }
  }
  for (std::string name : external_names(head)) {
    const auto mapped = adapter.externals.find(name);
    if (mapped != adapter.externals.end() && !mapped->second.call.empty()) name = mapped->second.call;
    const std::string target = name.substr(0, name.rfind('.'));
    auto external = std::ranges::find(launch.externals, target, &External::target);
    if (external == launch.externals.end()) external = launch.externals.insert(external, {target});
    external->operations.push_back(name.substr(target.size() + 1));
  }
  return launch;
}

}  // namespace understudy
