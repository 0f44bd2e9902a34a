#include "prove/f4/pair.hpp"

#include <algorithm>

#include "bundles/boundary.hpp"
#include "bundles/bundle.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"
#include "prove/f4/mappings.hpp"
#include "prove/f4/types.hpp"
#include "sources/scripting/keywords.hpp"
#include "sources/scripting/values.hpp"

namespace understudy::f4 {
namespace {

// Without a bundle, an adapter's names are taken on trust.
void add_mapped_names(const fs::path& adapter, Head& head) {
  const YamlNode document = YamlNode::parse(read_file(adapter), shown(adapter));
  for (const YamlNode& node : document["subjects"].members()) {
    auto subject = std::ranges::find(head.subjects, node.key(), &Subject::name);
    if (subject == head.subjects.end()) subject = head.subjects.insert(subject, {node.key()});
    for (const YamlNode& operation : node["operations"].members()) {
      if (!subject->find(operation.key())) subject->operations.push_back({operation.key()});
    }
  }
  for (const YamlNode& node : document["externals"].members()) {
    const size_t dot = node.key().rfind('.');
    head.declared.externals.push_back({node.key().substr(0, dot), {node.key().substr(dot + 1)}});
  }
}

Half find_half(const Setting& setting, Role role, const Named& named, const fs::path& root, Library& library) {
  Half half{fs::absolute(named.file).lexically_normal(), root.empty() ? setting.project.root : root};
  const Program& program = role == kLegacy ? setting.legacy : setting.replacement;
  const auto is_it = [&](const std::string& word) { return (program.root / word).lexically_normal() == half.file; };
  if (program.form == Program::Form::Require && std::ranges::any_of(program.words, is_it)) half.configured = program;
  const bool was_recorded = role == kLegacy && setting.has_bundle && !half.configured.words.empty();
  std::string language = was_recorded ? setting.head.language : half.configured.language;
  const std::vector<std::string>& runtime = half.configured.runtime;
  if (!runtime.empty() && fs::path(runtime.back()).filename().string().starts_with("python2")) language = "python2";
  ir::Sources& sources =
      library.try_emplace({role, half.root, half.file.extension().string() + language}, language, half.root)
          .first->second;
  half.sources = &sources;
  half.front_end = ir::front_end_of(half.file, language);
  if (!half.front_end) {
    fail("{}: proofs read TypeScript, JavaScript, Python, Ruby, C and Java, and the extension names none",
         shown(half.file));
  }
  std::vector<ir::Definition> found;
  std::vector<std::string> names;
  const Node source = sources.root_of(half.file);
  std::vector<ir::Definition> all = half.front_end->definitions(source);
  const std::vector<ir::Definition> methods =
      half.front_end->methods ? half.front_end->methods(source) : std::vector<ir::Definition>();
  all.insert(all.end(), methods.begin(), methods.end());
  for (const bool exactly : {true, false}) {
    for (const ir::Definition& each : all) {
      if (exactly) names.push_back(each.name);
      const bool ends_so = each.name.ends_with("." + named.name) || named.name == each.target + "." + each.name;
      if (exactly ? each.name == named.name : ends_so) found.push_back(each);
    }
    if (!found.empty()) break;
  }
  if (found.empty())
    fail("{}: there is no function \"{}\"{}", shown(half.file), named.name, suggestion(named.name, names));
  if (found.size() > 1) {
    fail("{}: \"{}\" names {} functions, on lines {} and {}; a proof needs one", shown(half.file), named.name,
         found.size(), found[0].node.line(), found[1].node.line());
  }
  half.definition = found[0];
  half.needs_object = std::ranges::count(methods, found[0].node, &ir::Definition::node) > 0;
  if (half.front_end->stand_ins) half.stand_ins = half.front_end->stand_ins(sources, source);
  return half;
}

const Subject* subject_of(const Head& head, const ir::Definition& definition, const std::string& operation) {
  const Subject* found = nullptr;
  for (const Subject& subject : head.subjects) {
    const bool has_it =
        subject.operations.empty() ? subject.target == definition.target : subject.find(operation) != nullptr;
    if (has_it && (!found || subject.target == definition.target)) found = &subject;
  }
  return found;
}

// A change may add the annotations that the legacy lacks.
std::optional<ir::Type> annotated_since(const Pair& pair, size_t at) try {
  const Half& half = pair.halves[kReplacement];
  if (!pair.same_language() || pair.mapping.args) return std::nullopt;
  const std::vector<ir::Parameter> parameters = half.front_end->parameters(*half.sources, half.definition);
  if (at >= parameters.size()) return std::nullopt;
  const ir::Parameter& own = pair.halves[kLegacy].parameters[at];
  return scripting::is_keyword(own) && own.name != parameters[at].name ? std::nullopt : parameters[at].type;
} catch (const ir::Unsupported&) {
  return std::nullopt;
}

std::vector<ir::Type> legacy_types(const Pair& pair, const Options& options, const Operation* recorded) {
  const Half& half = pair.halves[kLegacy];
  std::vector<ir::Type> types;
  const std::vector<std::string> given = split_types(options.types);
  const size_t count = half.parameters.size() - half.needs_object;
  if (given.size() > count && !options.types_may_be_more) {
    fail("--types names {}, but {} has {}", counted(given.size(), "type"), half.definition.name,
         counted(count, "parameter"));
  }
  for (const ir::Parameter& parameter : half.parameters) {
    const size_t at = types.size() - half.needs_object;
    std::optional<ir::Type> type = parameter.type;
    if (!type && at < given.size()) {
      type = type_from_text(given[at], *half.front_end);
      if (!type)
        fail("--types: \"{}\" is no type; docs/proving.md lists them, such as int, float, string, bool and int[]",
             given[at]);
    }
    if (!type && recorded && at < recorded->args.size()) type = type_from_text(recorded->args[at], *half.front_end);
    if (!type) type = annotated_since(pair, types.size());
    if (!type) {
      fail("{}:{}: the parameter `{}` of {} has no type; annotate it, or give --types, such as --types int,string",
           shown(half.file), half.definition.node.line(), parameter.name, half.definition.name);
    }
    types.push_back(*type);
  }
  return types;
}

// Whether each parameter has a default, those that take only a keyword too.
std::vector<bool> defaults_of(const Half& half) {
  std::vector<bool> found;
  for (const Node each : half.definition.node.field("parameters").children()) {
    if (!each.kind().ends_with("separator"))
      found.push_back(each.field("value") || each.is_any({"assignment_pattern", "optional_parameter"}));
  }
  return found;
}

// Leaves out the last `omitted` positional arguments, and gathers the keywords into a record.
std::vector<ir::Type> as_called(const Half& half, std::vector<ir::Type> types, size_t omitted) {
  ir::Type keywords = ir::record_type({}, {}).written_as(ir::Wire::Plain, std::string(scripting::kKeywords));
  for (size_t at = half.positional_parameters(); at < types.size(); ++at) {
    const std::string& name = half.parameters[at].name;
    keywords.fields.push_back(name.substr(0, name.size() - 1));
    keywords.parts.push_back(defaults_of(half).at(at) ? ir::one_of({types[at], ir::null_type(ir::Wire::Absent)})
                                                      : types[at]);
  }
  types.resize(half.positional_parameters() - omitted);
  if (!keywords.fields.empty()) types.push_back(keywords);
  return types;
}

// The class in "com.acme.Pricing.total(int)"; empty if there is none.
std::string class_in(const std::string& operation) {
  const std::vector<std::string> parts = split(operation, '.');
  return parts.size() < 2 ? "" : parts[parts.size() - 2];
}

// Of the file that has been read under that name, without its extension.
std::string text_of_file(const Half& half, const std::string& stem) {
  const std::vector<fs::path> files = half.sources->files();
  const auto found = std::ranges::find(files, stem, [](const fs::path& file) { return file.stem().string(); });
  return found == files.end() || *found == half.file ? "" : read_file(*found);
}

std::vector<ir::Type> replacement_types(const Pair& pair) {
  std::vector<ir::Type> types = pair.halves[kLegacy].types;
  if (!pair.mapping.kwargs.empty()) ir::unsupported({}, "a mapping with `kwargs`");
  const auto is_native = [](const ir::Type& type) {
    return scripting::is_keywords(type) || type.wire == ir::Wire::Collection;
  };
  for (const ir::Type& type : types) {
    if (scripting::holds(type, is_native) && (pair.mapping.args || !pair.same_language()))
      ir::unsupported({}, "passing keywords, a dict or a set through a mapping or to another language");
  }
  if (pair.mapping.args) {
    types.clear();
    for (const Expression& each : *pair.mapping.args)
      types.push_back(lowered(each, pair.halves[kLegacy].types).functions[0].result);
  }
  const Half& half = pair.halves[kReplacement];
  for (size_t at = 0; at < types.size(); ++at) {
    const std::optional<ir::Type> declared = at < half.parameters.size() ? half.parameters[at].type : std::nullopt;
    // Where values have no fixed width, an annotation converts nothing.
    if (pair.same_language() && !pair.mapping.args && !has_fixed_widths(*half.front_end)) continue;
    types[at] = received(types[at], declared.value_or(ir::Type()), *half.front_end);
  }
  return types;
}

}  // namespace

Setting::Setting(const Project& project) : project(project), waivers(load_waivers(project.waivers())) {
  if (fs::exists(project.boundary)) {
    const Boundary boundary = load_boundary(project);
    legacy = boundary.legacy;
    head = {.subjects = boundary.subjects, .declared = boundary.declared};
  }
  has_bundle = fs::exists(project.spec);
  if (has_bundle) head = BundleReader(project.spec).head();
  if (!has_bundle && fs::exists(project.adapter)) add_mapped_names(project.adapter, head);
  adapter = load_adapter(project, {}, head, {.words = {"-"}});
  if (fs::exists(project.adapter)) {
    const YamlNode document = YamlNode::parse(read_file(project.adapter), shown(project.adapter));
    replacement = read_program(document["replacement"], project.root_of(project.adapter));
  }
}

size_t Half::positional_parameters() const {
  return std::ranges::find_if(parameters, scripting::is_keyword) - parameters.begin();
}

size_t Half::positional_arguments() const {
  return types.size() - std::ranges::count_if(types, scripting::is_keywords);
}

size_t Half::optional_parameters() const {
  std::vector<bool> defaults = defaults_of(*this);
  defaults.resize(defaults.size() - (parameters.size() - positional_parameters()));
  return std::min<size_t>(std::find(defaults.rbegin(), defaults.rend(), false) - defaults.rbegin(), parameters.size());
}

std::vector<std::pair<ir::Callee, ir::Type>> Half::callees() const {
  std::vector<std::pair<ir::Callee, ir::Type>> found;
  for (const ir::Function& function : translation.functions) {
    for_each_statement(function.body, [&](const ir::Statement& statement) {
      if (statement.kind != ir::Statement::Kind::Event) return;
      const auto is_same = [&](const auto& each) { return each.first.name() == statement.callee.name(); };
      auto known = std::ranges::find_if(found, is_same);
      if (known == found.end()) known = found.insert(known, {statement.callee, {}});
      const ir::Type& result = function.variables[statement.variables[0]].type;
      if (!result.is(ir::Sort::Null)) known->second = result;
    });
  }
  return found;
}

Pair::Pair(const Setting& setting, const Options& options, const Pairing& pairing, Library& library, size_t omitted)
    : externals(setting.adapter.externals) {
  const Half& legacy = halves[kLegacy] = find_half(setting, kLegacy, pairing.legacy, pairing.legacy_root, library);
  ir::Definition own = legacy.definition;
  if (legacy.needs_object) own = {.target = own.name.substr(0, own.name.rfind('.')), .operation = own.name};
  operation = own.operation.substr(own.operation.rfind('.') + 1);
  const Subject* known = subject_of(setting.head, own, operation);
  subject = known ? known->name : own.target.empty() ? legacy.file.stem().string() : own.target;
  if (const auto mapped = setting.adapter.subjects.find(subject); mapped != setting.adapter.subjects.end()) {
    if (mapped->second.operations.contains(operation)) mapping = mapped->second.operations.at(operation);
  }
  Named named = pairing.replacement;
  if (named.name.empty()) named.name = mapping.call.empty() ? pairing.legacy.name : mapping.call;
  halves[kReplacement] = find_half(setting, kReplacement, named, pairing.replacement_root, library);
  translate(options, known ? known->find(operation) : nullptr, omitted);
  if (unusable.empty()) check_object(setting);
  if (unusable.empty()) match_callees();
}

void Pair::translate(const Options& options, const Operation* recorded, size_t omitted) {
  for (const Role role : kRoles) {
    Half& half = halves[role];
    try {
      half.parameters = half.front_end->parameters(*half.sources, half.definition);
      if (half.needs_object && half.parameters.empty()) ir::unsupported({}, "a method without `self`");
      const bool has_keywords = half.positional_parameters() < half.parameters.size();
      if (has_keywords && half.needs_object) ir::unsupported({}, "a method with keyword parameters");
      if (has_keywords && role == kLegacy && !same_language() && !mapping.args)
        ir::unsupported({}, "passing keywords to another language, without a mapping in adapter.yml,");
      half.types =
          role == kLegacy ? as_called(half, legacy_types(*this, options, recorded), omitted) : replacement_types(*this);
      if (has_keywords && half.positional_arguments() > half.positional_parameters())
        ir::unsupported({}, "passing a keyword parameter by position");
      half.translation = ir::translate(*half.sources, half.definition, half.types);
    } catch (const ir::Unsupported& problem) {
      const ir::Place place = half.sources->place_of(problem.node ? problem.node : half.definition.node);
      (role == kLegacy || half.needs_object ? unusable : obstacle) =
          fmt::format("{}: {} is not supported", place.text(), problem.what);
      return;
    }
  }
  const auto& [legacy, replacement] = halves;
  for (size_t at = 0; same_language() && !mapping.args && at < replacement.types.size(); ++at) {
    if (holds_all(replacement.types[at], legacy.types[at])) continue;
    obstacle = fmt::format("`{}` was {} and is now {}, which does not hold all of its values",
                           legacy.parameters[at].name, describe(legacy.types[at]), describe(replacement.types[at]));
  }
}

void Pair::check_object(const Setting& setting) {
  const auto& [legacy, replacement] = halves;
  if (!legacy.needs_object && !replacement.needs_object) return;
  // These number the arguments without the object.
  const bool is_configured = mapping.reshapes() || mapping.result ||
                             std::ranges::any_of(setting.head.declared.contracts, [&](const Contract& contract) {
                               return applies_to(contract.op, name()) && !contract.requirements.empty();
                             });
  const bool is_kept = legacy.needs_object && replacement.needs_object && same_language() &&
                       legacy.parameters[0].type == replacement.parameters[0].type;
  if (is_kept && !is_configured) return;
  unusable = fmt::format("{}: a method is proved only {}; record and verify its class", shown(legacy.file),
                         is_kept ? "without a mapping or `requires`" : "against one whose object has the same fields");
}

void Pair::match_callees() {
  const auto& [legacy, replacement] = halves;
  const std::string before = class_in(legacy.definition.operation), after = class_in(replacement.definition.operation);
  for (const auto& [callee, result] : legacy.callees()) {
    // A call within the function's own class is the same call under that class's new name.
    if (same_language() && !before.empty() && callee.target == before && before != after)
      externals.try_emplace(callee.name()).first->second.call = after + "." + callee.operation;
    const auto mapped = externals.find(callee.name());
    if (mapped != externals.end() && (mapped->second.reshapes() || mapped->second.result))
      obstacle = mapped->second.place + ": a mapping that reshapes an external is not supported";
    if (same_language() && text_of_file(legacy, callee.target) != text_of_file(replacement, callee.target))
      obstacle = fmt::format("{} has changed, but `{}` is taken for an unknown call", callee.target, callee.name());
  }
}

}  // namespace understudy::f4
