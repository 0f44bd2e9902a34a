// Joins the files of a Ruby program: their globals, their constants, and the classes that several of them open.
#include "sources/effects/builder.hpp"

namespace understudy::effects {
namespace {

using Globals = std::unordered_map<std::string_view, Variable*>;

// A later opening of a class stands for the first.
void join_classes(std::deque<Module>& modules) {
  std::unordered_map<std::string_view, const Op*> classes;
  for (Module& module : modules) {
    for (Op& op : module.ops) {
      if (op.kind != Op::Kind::Function || op.name.empty()) continue;
      const auto [entry, fresh] = classes.emplace(op.name, &op);
      if (fresh) continue;
      op.kind = Op::Kind::Either;
      op.in = {entry->second};
    }
  }
}

// Each under its full name. One that may be inherited is under "::" and its last name too, unless another is.
Globals globals_of(std::deque<Module>& modules) {
  Globals globals;
  for (Module& module : modules) {
    for (const auto& [name, variable] : module.scopes.front().variables) {
      const size_t cut = name.rfind("::");
      if (!globals.emplace(name, variable).second || cut == std::string_view::npos) continue;
      variable->name = name.substr(cut + 2);
      if (!globals.emplace(name.substr(cut), variable).second) globals[name.substr(cut)] = nullptr;
    }
  }
  return globals;
}

}  // namespace

void link_ruby(std::deque<Module>& modules) {
  join_classes(modules);
  const Globals globals = globals_of(modules);
  for (Module& module : modules) {
    for (Op& op : module.ops) {
      const bool is_global = !op.variable || !op.variable->owner->outer;
      if ((op.kind != Op::Kind::Read && op.kind != Op::Kind::Write) || !is_global) continue;
      for (const std::string_view name : op.keywords.empty() ? std::vector{op.name} : op.keywords) {
        const auto found = globals.find(name);
        if (found == globals.end() || !found->second) continue;
        op.variable = found->second;
        break;
      }
    }
  }
}

}  // namespace understudy::effects
