#include "sources/terms/definitions.hpp"

#include <algorithm>

#include "bundles/example.hpp"
#include "bundles/text.hpp"

namespace understudy::terms {
namespace {

std::string within(const std::string& owner, const std::string& name) {
  return owner.empty() || name.empty() ? owner + name : owner + "." + name;
}

std::string outer(const std::string& name) {
  return name.find('.') == name.npos ? "" : name.substr(0, name.rfind('.'));
}
std::string last_of(const std::string& name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string with_dots(std::string name) {
  for (size_t at = 0; (at = name.find("::")) != name.npos;) name.replace(at, 2, at == 0 ? "" : ".");
  return name;
}

std::string reported_name(const std::string& name, const Dialect& dialect) {
  return dialect.imports ? last_of(name) : joined(split(name, '.'), "::");
}

Definitions::Definitions(const Dialect& dialect) : dialect_(dialect) {
  for (const std::string& family : split(dialect.errors, ';')) {
    const std::string base(trimmed(family.substr(0, family.find(':'))));
    bases_.try_emplace(base);
    for (const std::string& name : split(family.substr(family.find(':') + 2), ' ')) bases_[name].push_back(base);
  }
}

void Definitions::read(const fs::path& file) {
  const std::optional<SourceFile> source = SourceFile::read(file, dialect_.language);
  file_ = file;
  if (!source) return;
  if (source->root().has_error()) unparsed_.insert(file);
  std::vector<Term>& statements = files_.emplace_back(terms_of(*source)).parts;
  // JavaScript's functions can be exported above their declarations.
  if (dialect_.exports)
    std::stable_partition(statements.begin(), statements.end(), [](const Term& one) { return one.is(Form::Function); });
  read_scope(statements, "", false);
}

FunctionDefinition* Definitions::find(const std::string& owner, const std::string& name) {
  const auto found = std::ranges::find_if(functions_, [&](const FunctionDefinition& one) {
    return one.name == name && one.owner == owner && (!dialect_.imports || one.file == file_);
  });
  return found == functions_.end() ? nullptr : &*found;
}

void Definitions::bind(const std::string& owner, const std::string& name, const Term& value, bool is_public,
                       bool is_method) {
  if (value.is(Form::Class)) {
    const std::string whole = within(owner, with_dots(name));
    std::vector<std::string>& bases = bases_[whole];
    for (const Term& base : value.heads) bases.push_back(dotted(base));
    return read_scope(value.parts, whole, true);
  }
  // Ruby's `Failure = Class.new(Base)`.
  if (called(value) == "Class.new") bases_[within(owner, name)].push_back(dotted(value[1]));
  for (size_t i = 0; dialect_.exports && value.is(Form::Table) && i < value.parts.size(); i += 2) {
    if (value[i].value.is(Kind::String)) bind(within(owner, name), value[i].value.string(), value[i + 1], true, false);
  }
  if (name.empty()) return;
  const bool constructs = is_method && name == dialect_.constructor;
  const std::string operation = constructs ? std::string(kNew) : name;
  is_public = constructs || (is_public && name[0] != '_' && name[0] != '#');
  if (FunctionDefinition* known = find(owner, operation)) {
    known->is_public = known->is_public || (is_public && known->function);
    if (!value.is(Form::Name, name)) known->function = nullptr;
    return;
  }
  if (const FunctionDefinition* aliased = value.is(Form::Name) && !is_method ? find("", value.text) : nullptr) {
    if (aliased->function) return bind(owner, name, *aliased->function, is_public, false);
  }
  FunctionDefinition& added = functions_.emplace_back(FunctionDefinition{file_, owner, operation});
  if (!value.is(Form::Function)) return;
  added = {file_, owner, operation, &value, value.heads, is_public};
  const bool is_static = std::ranges::any_of(value.marks, [](const Term& mark) { return mark.text == "staticmethod"; });
  if (is_method && dialect_.explicit_self && !is_static && !added.parameters.empty()) {
    added.parameters.erase(added.parameters.begin());
  }
}

void Definitions::read_assignment(const Term& assignment, const std::string& owner) {
  std::string target = dotted(assignment[0]);
  const Term& value = assignment[1];
  if (target.empty()) return;
  if (target.starts_with("module.exports")) target.erase(0, std::string_view("module.").size());
  if (dialect_.exports && target == "exports")
    return bind("", value.is(Form::Table) ? "" : value.text, value, true, false);
  if (dialect_.exports && target.starts_with("exports.")) {
    return bind(outer(target.substr(target.find('.') + 1)), last_of(target), value, true, false);
  }
  const std::string holder = last_of(outer(target)) == "prototype" ? outer(outer(target)) : outer(target);
  bind(within(owner, holder), last_of(target), value,
       assignment.exported || !holder.empty() || (!dialect_.exports && owner.empty()), false);
}

void Definitions::read_scope(const std::vector<Term>& statements, const std::string& owner, bool is_class) {
  bool visible = is_class || !dialect_.exports;
  for (const Term& statement : statements) {
    const bool hides = is_among(called(statement), {"private", "protected", "private_class_method"});
    if (statement.is(Form::Function) || statement.is(Form::Class)) {
      bind(owner, statement.text, statement, visible || statement.exported, is_class);
    } else if (statement.is(Form::Assign)) {
      read_assignment(statement, owner);
    } else if (statement.is(Form::Name)) {
      visible = !hides && (visible || statement.text == "public");
    } else {
      // A definition under a condition, or a call such as `memoize :total`, may replace what is there.
      for_each_term(statement, [&](const Term& part) {
        const Value named = part.value.is(Tag::Symbol) ? part.value.payload() : Value(part.text);
        const bool rebinds = part.is(Form::Function) || part.value.is(Tag::Symbol);
        FunctionDefinition* known = rebinds ? find(owner, named.string()) : nullptr;
        if (known && hides) known->is_public = false;
        if (known && !hides && called(statement) != "module_function") known->function = nullptr;
      });
    }
  }
}

std::string Definitions::error_class(const std::string& name, std::string owner) const {
  const std::string sought = dialect_.imports ? last_of(name) : name;
  for (;; owner = outer(owner)) {
    if (bases_.contains(within(owner, sought))) return within(owner, sought);
    if (owner.empty()) return "";
  }
}

std::set<std::string> Definitions::subclasses(const std::string& name) const {
  std::set<std::string> found{name};
  for (size_t before = 0; before != found.size();) {
    before = found.size();
    for (const auto& [derived, bases] : bases_) {
      for (const std::string& base : bases) {
        if (found.contains(error_class(base, outer(derived)))) found.insert(derived);
      }
    }
  }
  found.erase(name);
  return found;
}

}  // namespace understudy::terms
