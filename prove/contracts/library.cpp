// Translated functions, and what is known of them before they are walked.
#include <algorithm>

#include "prove/contracts/contract.hpp"
#include "sources/scripting/keywords.hpp"

namespace understudy::contracts {
namespace {

using ir::Statement;
using StatementKind = Statement::Kind;

std::optional<ir::Type> type_from_word(std::string_view word, const ir::FrontEnd& language) {
  if (word.ends_with("[]")) {
    const std::optional<ir::Type> item = type_from_word(word.substr(0, word.size() - 2), language);
    return item ? std::optional(ir::list_type(*item)) : std::nullopt;
  }
  if (is_among(word, {"int", "nat", "number"})) return with_whole_numbers(language.integer);
  if (word == "real") return language.real;
  if (word == "string") return language.text;
  return is_among(word, {"bool", "boolean"}) ? std::optional(ir::bool_type()) : std::nullopt;
}

// Its numbers are whole, but for those at or below a path that is marked `real`.
ir::Type refined(ir::Type type, const std::string& path, const Contract& contract) {
  if (contract.has_type(path, "real")) return type;
  if (type.parts.empty()) return with_whole_numbers(type);
  for (size_t at = 0; at < type.parts.size(); ++at)
    type.parts[at] = refined(type.parts[at], type.fields.empty() ? path : path + "." + type.fields[at], contract);
  return type;
}

ir::Type without_null(ir::Type type) {
  std::ranges::transform(type.parts, type.parts.begin(), without_null);
  if (!type.is(ir::Sort::Union)) return type;
  std::erase_if(type.parts, [](const ir::Type& each) { return each.is(ir::Sort::Null); });
  return ir::one_of(type.parts);
}

bool is_at(const Statement& a, const Statement& b) {
  return a.place.line == b.place.line && a.place.column == b.place.column;
}

// Gives each loop its directives. One that is written before a loop belongs to the last that starts there, since what
// the loop runs over may have taken loops too.
void attach(Routine& routine, const ir::Block& block, const Statement* loop, std::set<const Step*>& placed) {
  for (auto at = block.begin(); at != block.end(); ++at) {
    for (const Step* step : routine.steps_at(*at)) {
      if (!is_among(step->name, {"invariant", "loop_invariant", "decreases", "done_with"})) {
        placed.insert(step);
        continue;
      }
      const Statement* owner = step->name == "loop_invariant" ? nullptr : loop;
      for (auto next = at; step->name == "loop_invariant" && next != block.end(); ++next) {
        if (next->kind == StatementKind::Loop && is_at(*next, *at)) owner = &*next;
      }
      if (!owner || std::ranges::count(routine.loop_steps[owner], step)) continue;
      routine.loop_steps[owner].push_back(step);
      placed.insert(step);
    }
    attach(routine, at->body, at->kind == StatementKind::Loop ? &*at : loop, placed);
    attach(routine, at->otherwise, loop, placed);
  }
}

bool lists_fields(Node node) {
  if (node.is_any({"spread_element", "rest_pattern"})) return node.parent().is_any({"object", "object_pattern"});
  if (node.is_any({"binary_expression", "for_in_statement"})) return node.field("operator").text() == "in";
  return node.is("member_expression") && is_among(node.field("object").text(), {"Object", "JSON"});
}

void survey(Routine& routine, const ir::Function& function, std::set<size_t>& seen) {
  routine.lists_fields |= std::ranges::any_of(function.node.descendants(), lists_fields);
  const Routine own{routine.translation, &function};
  ir::for_each_statement(function.body, [&](const Statement& each) {
    routine.has_loops |= each.kind == StatementKind::Loop;
    routine.has_open_loops |= each.kind == StatementKind::Loop && own.counter_of(each) < 0;
    routine.is_deterministic &= each.kind != StatementKind::Event;
    if (each.kind != StatementKind::Call || !seen.insert(each.function).second) return;
    const ir::Function& callee = routine.translation->functions[each.function];
    routine.callees.push_back(callee.node);
    survey(routine, callee, seen);
  });
}

// The name in the declaration of a constant that the function can see.
Node constant_named(Node function, const std::string& name) {
  for (Node scope = function.parent(); scope; scope = scope.parent()) {
    for (const Node statement : scope.children()) {
      if (!statement.is_any(
              {"expression_statement", "assignment", "field_declaration", "declaration", "enum_specifier"}))
        continue;
      for (const Node each : statement.descendants()) {
        if (is_constant(each) && each.text() == name && is_among(each.role(), {"left", "name", "declarator"}))
          return each;
      }
    }
  }
  return {};
}

}  // namespace

bool Routine::returns(ir::Var variable) const {
  std::set<ir::Var> copies = {variable};
  bool found = false;
  ir::for_each_statement(function->body, [&](const Statement& each) {
    if (each.values.empty() || each.values[0]->op != ir::Op::Variable || !copies.contains(each.values[0]->variable))
      return;
    found |= each.kind == StatementKind::Return;
    if (each.kind == StatementKind::Assign && function->variables[each.variables[0]].name.empty())
      copies.insert(each.variables[0]);
  });
  return found;
}

bool Routine::reaches(Node other) const { return std::ranges::count(callees, other) > 0; }

ir::Var Routine::counter_of(const Statement& loop) const {
  if (loop.body.empty() || loop.body.back().kind != StatementKind::Assign) return -1;
  const ir::Var last = loop.body.back().variables[0];
  return function->variables[last].name == "(position)" ? last : -1;
}

std::vector<const Step*> Routine::steps_at(const Statement& note) const {
  std::vector<const Step*> found;
  for (const Comment& comment : note.comments) {
    if (const auto step = contract->steps.find(comment.text.data()); step != contract->steps.end())
      found.push_back(&step->second);
  }
  return found;
}

std::vector<ir::Var> Routine::written_by(const Statement& loop) const {
  std::set<ir::Var> written, local;
  ir::for_each_statement(loop.body, [&](const Statement& each) {
    for (const ir::Var variable : each.variables) {
      if (variable < 0 || function->variables[variable].name.empty()) continue;
      (each.kind == StatementKind::Assign && each.values.empty() ? local : written).insert(variable);
    }
    for (const Step* step : steps_at(each)) {
      if (!step->ghost.empty()) written.insert(ghosts.at(step->ghost));
    }
  });
  std::vector<ir::Var> found;
  std::ranges::set_difference(written, local, std::back_inserter(found));
  return found;
}

Library::Library(const fs::path& project) : sources("", project) { sources.is_for_contracts = true; }

const Contract& Library::contract(Node function) {
  const auto found = contracts_.find(function.text().data());
  if (found != contracts_.end()) return found->second;
  return contracts_.emplace(function.text().data(), read_contract(sources, function)).first->second;
}

bool Library::is_passed_over(Node function) {
  const auto [has_marks, is_new] = has_marks_.try_emplace(sources.file_of(function));
  if (is_new) {
    for (const ir::Definition& each : definitions_in(has_marks->first))
      has_marks->second |= contract(each.node).is_marked;
  }
  const Contract& own = contract(function);
  return has_marks->second && own.is_stated && !own.is_marked && !own.is_extern;
}

void Library::read_parameters(Routine& routine, const ir::Definition& definition) try {
  if (is_constant(definition.node)) return;
  for (const ir::Parameter& each : routine.language->parameters(sources, definition)) {
    if (scripting::is_keyword(each))
      ir::unsupported(definition.node, "the keyword parameter `" + each.name.substr(0, each.name.size() - 1) + "`");
    routine.parameters.push_back(each.name);
    const auto word = routine.contract->types.find(each.name);
    std::optional<ir::Type> type = each.type;
    if (type) type = refined(*type, each.name, *routine.contract);
    if (!type && word != routine.contract->types.end()) type = type_from_word(word->second, *routine.language);
    // Where any reference may be null, one that the contract is silent about is not, as in JML.
    if (type && has_fixed_types(*routine.language) && !routine.contract->speaks_of_null) {
      routine.leaves_out_null |= without_null(*type) != *type;
      type = without_null(*type);
    }
    if (type) routine.declared.push_back(*type);
    if (!type && !routine.undeclared) {
      routine.undeclared = {
          sources.place_of(definition.node),
          "`" + each.name + "` has no type; declare one, or add the directive `type " + each.name + " int`"};
    }
  }
} catch (const ir::Unsupported& problem) {
  routine.undeclared = {sources.place_of(problem.node ? problem.node : definition.node),
                        problem.what + " cannot be translated"};
}

const Routine& Library::routine(const ir::Translation& translation, size_t index) {
  const ir::Function& function = translation.functions[index];
  if (const auto found = routines_.find(&function); found != routines_.end()) return found->second;
  Routine made{&translation, &function, &contract(function.node), ir::front_end_of(function.place.file)};
  read_parameters(made, made.definition());
  std::set<const Step*> placed;
  attach(made, function.body, nullptr, placed);
  for (const auto& [start, step] : made.contract->steps) {
    if (!placed.contains(&step)) made.misplaced.push_back(&step);
    if (!step.ghost.empty()) made.ghosts.try_emplace(step.ghost, function.variables.size() + made.ghosts.size());
  }
  std::set<size_t> seen;
  survey(made, function, seen);
  return routines_.emplace(&function, std::move(made)).first->second;
}

const Routine& Library::translated(const ir::Definition& definition, const std::vector<ir::Type>& arguments) {
  std::vector<ir::Type> types;
  std::ranges::transform(arguments, std::back_inserter(types), source_type);
  std::list<Translated>& all = translations_[definition.node.text().data()];
  auto found = std::ranges::find(all, types, &Translated::arguments);
  if (found == all.end()) found = all.insert(found, {types, ir::translate(sources, definition, types)});
  return routine(found->translation, 0);
}

const Routine& Library::translated(const ir::Definition& definition) {
  Routine head{.contract = &contract(definition.node), .language = ir::front_end_of(sources.file_of(definition.node))};
  read_parameters(head, definition);
  if (head.undeclared) throw Obstacle(*head.undeclared);
  return translated(definition, head.declared);
}

const std::vector<ir::Definition>& Library::definitions_in(const fs::path& file) {
  const auto [found, is_new] = definitions_.try_emplace(file);
  const ir::FrontEnd* language = ir::front_end_of(file);
  if (!is_new || !language) return found->second;
  std::set<size_t> seen;
  for (const auto list : {language->definitions, language->methods}) {
    for (const ir::Definition& each : list ? list(sources.root_of(file)) : std::vector<ir::Definition>()) {
      if (seen.insert(each.node.begin()).second) found->second.push_back(each);
    }
  }
  return found->second;
}

const std::optional<ir::Definition>& Library::named(Node function, const std::string& name, bool is_called) {
  const std::tuple key(function.text().data(), name, is_called);
  const auto found = names_.find(key);
  return (found != names_.end() ? found : names_.emplace(key, look_up(function, name, is_called)).first)->second;
}

std::optional<ir::Definition> Library::look_up(Node function, const std::string& name, bool is_called) {
  const Node root = sources.root_of(sources.file_of(function));
  const ir::FrontEnd& language = *ir::front_end_of(sources.file_of(function));
  try {
    if (const auto found = language.named ? language.named(sources, root, name) : std::nullopt) return found;
    // A method names its siblings without their class.
    for (const ir::Definition& each : definitions_in(sources.file_of(function))) {
      const bool names_sibling =
          each.operation == name || "this." + std::string(each.node.field("name").text()) == name;
      if (each.name == name || (names_sibling && each.node.parent() == function.parent())) return each;
    }
    if (const Node found = is_called ? Node() : constant_named(function, name)) return ir::Definition{name, found};
    for (const Node each : is_called ? std::vector<Node>() : function.descendants()) {
      if (each.text() == name) ir::unsupported(each, "the use of `" + name + "` in a contract");
    }
  } catch (const ir::Unsupported& problem) {
    throw Obstacle{sources.place_of(problem.node ? problem.node : function), problem.what + " cannot be translated"};
  }
  return std::nullopt;
}

}  // namespace understudy::contracts
