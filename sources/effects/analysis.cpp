#include "sources/effects/analysis.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "sources/effects/builder.hpp"
#include "sources/grammar.hpp"

namespace understudy::effects {

std::string_view family_of(const fs::path& file) {
  const Grammar* grammar = grammar_of(file);
  const std::string_view name = grammar ? grammar->name : "";
  if (name.starts_with("python")) return "python";
  if (name.ends_with("script")) return "javascript";
  return name == "ruby" ? name : "";
}

fs::path default_table(const fs::path& root) {
  const fs::path path = root / ".understudy" / "effects.yml";
  return fs::exists(path) ? path : fs::path();
}

Analysis::Analysis(const std::vector<Input>& inputs, const Settings& settings)
    : family_(family_of(inputs.at(0).path)), table_(family_, settings.table) {
  load(inputs, settings);
  if (family_ == "ruby") link_ruby(modules_);
  size_t wanted = 0;
  for (size_t i = 0; i < modules_.size(); ++i) {
    Module& module = modules_[i];
    if (i < inputs.size() || !settings.inputs_only) wanted += module.functions.size();
    for (Function& function : module.functions) {
      function.index = functions_.size();
      functions_.push_back(&function);
    }
  }
  flow_ = std::make_unique<Flow>(table_, functions_);
  inference_ = std::make_unique<Inference>(*flow_, functions_, wanted, settings.cut);
}

void Analysis::load(std::vector<Input> inputs, const Settings& settings) {
  const auto read = family_ == "python" ? read_python : family_ == "ruby" ? read_ruby : read_javascript;
  std::unordered_map<std::string, size_t> numbers;
  for (size_t i = 0; i < inputs.size(); ++i) numbers.emplace(inputs[i].path.native(), i);
  for (size_t first = 0; first < inputs.size();) {
    const size_t last = inputs.size();
    for_each_in_parallel(last - first, core_count(), [&](size_t i, size_t) {
      Input& input = inputs[first + i];
      if (!input.source) input.source = SourceFile::read(input.path);
    });
    for (size_t i = first; i < last; ++i) {
      const std::optional<SourceFile>& source = inputs[i].source;
      if (!source) fail("{}: this is no source file", shown(inputs[i].path));
      modules_.push_back({inputs[i].path, *source});
    }
    for_each_in_parallel(last - first, core_count(), [&](size_t i, size_t) {
      Module& module = modules_[first + i];
      module.directives = directives_in(module.source, module.path);
      read(module, table_, settings.config);
    });
    for (; first < last; ++first) {
      for (const auto& [op, path] : modules_[first].imports) {
        if (numbers.emplace(path.native(), inputs.size()).second) inputs.push_back({path});
      }
    }
  }
  for (const Module& module : modules_) {
    for (const auto& [op, path] : module.imports) op->module = &modules_[numbers[path.native()]];
  }
}

std::vector<const Fact*> Analysis::facts(const Function& function) const {
  std::vector<const Fact*> found;
  for (const Fact& fact : of(function).facts) {
    const bool own = fact.kind == Fact::Kind::Effect && fact.place && function.is_constructor &&
                     fact.place->root->position == Variable::kSelf && fact.place->root->owner == &function;
    if (!own) found.push_back(&fact);
  }
  return found;
}

std::vector<Step> Analysis::chain(const Fact& fact) const {
  std::vector<Step> steps;
  for (const Fact* link = &fact;; link = &of(*link->callee).facts[link->source]) {
    const Op& at = *link->at;
    std::string deed = "calls " + (link->callee ? link->callee->name : callee_text(at));
    if (at.kind == Op::Kind::Import) deed = "imports " + shown(at.module->path);
    if (!link->callee && link->kind != Fact::Kind::Effect && link->kind != Fact::Kind::Trusted &&
        at.kind != Op::Kind::Call) {
      deed = "has " + link->effect.name;
    } else if (!link->callee && at.kind != Op::Kind::Call) {
      deed = at.kind == Op::Kind::Member  ? "reads " + callee_text(at)
             : at.kind == Op::Kind::Store ? "writes " + callee_text(at)
             : at.kind == Op::Kind::Write ? "assigns " + std::string(at.name)
                                          : "has " + link->effect.text();
    }
    steps.push_back({at.function->module->path, at.node.line(), at.node.column(), at.function->name + " " + deed});
    if (!link->callee) return steps;
  }
}

std::set<std::string> Analysis::unknown_calls(const Function& function) const {
  std::set<std::string> names;
  std::vector<const Function*> reached;
  for (const Fact& fact : of(function).facts) {
    if (fact.kind == Fact::Kind::Pending) names.insert(fact.effect.name);
    if (fact.kind == Fact::Kind::Unknown) reached = {&function};
  }
  std::unordered_set<const Function*> seen;
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const auto& [op, name] : of(*reached[i]).unknown) names.insert(name);
    for (const Function* callee : of(*reached[i]).callees) {
      if (seen.insert(callee).second) reached.push_back(callee);
    }
  }
  return names;
}

bool Analysis::is_pure(const std::string& name) const {
  const std::vector<const Function*> functions = find(name, 1);
  const Builtin* row = table_.find(name);
  if (functions.empty()) return row && row->call.empty() && row->returns == "Scalar" && !row->promise;
  return std::ranges::all_of(functions, [&](const Function* function) {
    return (function->has_body || function->bound) &&
           std::ranges::all_of(of(*function).facts, [](const Fact& fact) { return fact.kind == Fact::Kind::Trusted; });
  });
}

std::vector<const Function*> Analysis::find(const std::string& name, size_t inputs) const {
  const std::vector<std::string> parts = split(name, '.');
  std::vector<const Function*> found;
  for (size_t i = 0; i < inputs; ++i) {
    Values values = modules_[i].exports->cell.values;
    for (const std::string& part : parts) {
      flow_->refuel();
      const std::string_view wanted = flow_->kept(part);
      Values next;
      for (const Atom& atom : values) {
        merge(next, flow_->lookup(atom, wanted));
        if (atom.kind != Atom::Kind::Function) continue;
        merge(next, flow_->lookup({Atom::Kind::Object, "", atom.site}, wanted));
        if (&part == parts.data() && atom.site->target->name == part) include(next, atom);
      }
      const auto& variables = modules_[i].scopes.front().variables;
      if (&part == parts.data() && next.empty() && variables.contains(part)) next = variables.at(part)->cell.values;
      values = std::move(next);
    }
    for (const Atom& atom : values) {
      if (atom.kind == Atom::Kind::Function && !atom.site->target->is_class) found.push_back(atom.site->target);
    }
  }
  return found;
}

}  // namespace understudy::effects
