// Values that change by being read: iterators, streams, and regular expressions that remember where they last matched.
#include <algorithm>

#include "bundles/text.hpp"
#include "sources/effects/inference.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

// The type as written, of a parameter or of a member of one.
Node type_of(const Atom& atom) {
  const Variable& root = *atom.place->root;
  if (!atom.place->parent && root.position >= 0) {
    const auto parameter = std::ranges::find(root.owner->ops, &root, &Op::variable);
    if (parameter != root.owner->ops.end()) return (*parameter)->node.field("type");
  }
  return atom.site && (atom.site->is_type || atom.site->kind == Op::Kind::Instance) ? atom.site->node : Node();
}

// Whether it has the flag `g` or `y`. One that a caller supplies is judged in that caller.
Fit remembers(const Atom& pattern) {
  if (pattern.kind != Is::Object || pattern.name != "RegExp" || !pattern.site || !pattern.place) return Fit::No;
  const Op& site = *pattern.site;
  std::string_view flags = site.node.field("flags").text();
  if (site.kind == Op::Kind::Call && site.in.size() > 3) {
    const Values& given = site.in[3]->cell.values;
    if (given.size() != 1 || given[0].kind != Is::Text) return Fit::Unsure;
    flags = given[0].name;
  }
  return flags.find_first_of("gy") == std::string_view::npos ? Fit::No : Fit::Yes;
}

}  // namespace

bool Inference::is_iterator(const Atom& atom) const {
  if (!atom.place || atom.kind < Is::Object || atom.kind == Is::Function) return false;
  const auto is_listed = [&](std::string_view name) { return flow_.table().find("<iterator>." + std::string(name)); };
  if (atom.site && atom.site->node.is_any({"yield_expression", "yield", "generator_expression"})) return true;
  if (atom.site && atom.site->kind == Op::Kind::Call) {
    return std::ranges::any_of(atom.site->in[0]->cell.values, [&](const Atom& callee) {
      return callee.kind == Is::Builtin && is_listed(callee.name);
    });
  }
  const Node type = type_of(atom);
  if (!type) return false;
  // "typing.Iterator[int] | None" is an Iterator, and "Iterator<T>[]" is none.
  return std::ranges::any_of(split(type.text(), '|'), [&](std::string_view name) {
    if (trimmed(name).ends_with("[]")) return false;
    if (const size_t at = name.find("Optional["); at != std::string_view::npos)
      name.remove_prefix(name.find('[', at) + 1);
    name = trimmed(name.substr(0, name.find_first_of("<[]")));
    return is_listed(name.substr(name.find_last_of(".: ") + 1)) != nullptr;
  });
}

void Inference::drain(const Values& values, const Site& site) {
  for (const Atom& atom : values) {
    if (is_iterator(atom)) mutate({atom}, "", site);
  }
}

void Inference::match(const Values& patterns, const Site& site) {
  for (const Atom& pattern : patterns) {
    const Fit found = remembers(pattern);
    if (found == Fit::Yes) mutate({pattern}, "lastIndex", site);
    if (found == Fit::Unsure && pattern.place->root->owner != site.op->function)
      add_unknown("a match of a regular expression whose flags are computed", site);
  }
}

// A callee cannot tell from a parameter without such a type that reading it changes it.
void Inference::lend_cursors(const Function& callee, const Invocation& invocation, const Site& site) {
  const auto is_cursor = [&](const Atom& atom) { return is_iterator(atom) || remembers(atom) == Fit::Yes; };
  const auto has_cursor = [&](const Values& values) { return std::ranges::any_of(values, is_cursor); };
  if (std::ranges::none_of(invocation.arguments, has_cursor)) return;
  for (const Variable* parameter : callee.parameters) {
    const Values given = invocation.argument(*parameter);
    if (parameter->position < 0 || !has_cursor(given)) continue;
    const auto is_it = [&](const Op* op) {
      return op && std::ranges::any_of(op->cell.values, [&](const Atom& atom) {
               return atom.place == flow_.place_of(parameter) && !is_iterator(atom);
             });
    };
    for (const Op* op : callee.ops) {
      if (std::ranges::none_of(op->in, is_it)) continue;
      if (op->name == kEach || op->name == "<iterate>") drain(given, site);
      if (op->kind != Op::Kind::Call) continue;
      const Values& inner = op->in[0]->cell.values;
      const Builtin* row =
          inner.size() == 1 && inner[0].kind == Is::Builtin ? flow_.table().find(inner[0].name) : nullptr;
      if (is_among(op->name, {"test", "exec"})) match(given, site);
      if (row && row->implicit.starts_with("<iterate>")) drain(given, site);
      if (std::ranges::count(inner, Is::Function, &Atom::kind) > 0)
        add_unknown("what " + callee.name + " does with " + std::string(parameter->name), site);
    }
  }
}

}  // namespace understudy::effects
