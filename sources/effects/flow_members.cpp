// Reading and storing members.
#include <algorithm>
#include <cctype>

#include "sources/effects/flow.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

constexpr std::string_view kAll = "<all>", kFilled = "<filled>";
constexpr int kMostDelegates = 6;
constexpr size_t kLongestPath = 100;

bool is_special(std::string_view name) {
  return name == kDelegate || name == kSubclasses || name == kFields || name == kTrap;
}
bool is_element(std::string_view name) { return name == kAny || name == kEach; }
bool has_fields(const Atom& atom) { return atom.kind == Is::Object || atom.kind == Is::Function; }
bool is_parameter(const Atom& atom) { return atom.place && atom.place->root->is_parameter(); }

std::string path_of(const Atom& base, std::string_view name) {
  std::string path(base.kind == Is::Text || base.kind == Is::Scalar ? "Scalar" : base.name);
  if (base.kind == Is::Object && path == "Entries") path = "Array";
  if (base.kind != Is::Builtin) return path.append("#").append(name);
  if (name == "prototype") return path + "#";
  return path.append(path.empty() || path.ends_with('#') ? "" : ".").append(name);
}

}  // namespace

Cell& Flow::field(const Atom& object, std::string_view name) {
  return heap_[{object.site, object.kind == Is::Function ? object.site : nullptr, name}];
}

Cell& Flow::stray(Stray how, std::string_view name) { return strays_[name].at(static_cast<size_t>(how)); }

std::string_view Flow::name_of(const Op& op) {
  const Op* key = op.in.back();
  if (!key) return op.name;
  const Values& keys = key->cell.values;
  return keys.size() == 1 && keys[0].kind == Is::Text ? keys[0].name : kAny;
}

const Builtin* Flow::row_of(const Atom& base, std::string_view name) {
  const bool listed = base.kind == Is::Builtin || (base.kind == Is::Object && !base.name.empty());
  return listed ? table_.find(path_of(base, name)) : nullptr;
}

Values Flow::builtin(std::string_view path) {
  if (path.size() > kLongestPath) return {{Is::Lost}};
  const Builtin* row = table_.find(path);
  if (row && row->alias) return {{Is::Builtin, *row->alias}};
  if (!row || !row->is_value) return {{Is::Builtin, path}};
  if (row->returns == "Scalar") return {{Is::Scalar}};
  return {row->returns == "data" ? Atom{Is::Opaque} : Atom{Is::Object, row->returns}};
}

Values Flow::builtin_member(const Atom& base, std::string_view name, bool called) {
  if (base.kind == Is::Builtin) {
    if (name == "default" || name == kConstructor) return {base};
    if (is_special(name)) return {};
    const std::string_view path = kept(path_of(base, name == kEach ? kAny : name));
    return called && !table_.exactly(path) ? Values{{Is::Builtin, path}} : builtin(path);
  }
  if (name == kConstructor && called) return {{Is::Builtin, base.name}};
  const std::string path = path_of(base, name);
  // The table calls much a Scalar that is really a list or a match.
  if (called && base.kind != Is::Object && !table_.exactly(path) && !table_.guess(name).empty())
    return {{Is::Builtin, table_.guess(name)}};
  const Builtin* row = table_.find(path);
  if (row && (called || row->is_value)) return called ? Values{{Is::Builtin, kept(path)}} : builtin(kept(path));
  if (!called) return base.kind == Is::Object ? Values() : Values{{Is::Scalar}};
  if (const std::string_view general = kept("Object#" + std::string(name)); table_.exactly(general))
    return {{Is::Builtin, general}};
  return base.kind == Is::Object ? Values{{Is::Builtin, kept(path)}} : Values();
}

bool Flow::is_overridden(const Atom& object, std::string_view name, int depth) {
  if (!object.name.empty()) return extended_.contains(object.name);
  const Values subclasses = read(field(object, kSubclasses));
  return std::ranges::any_of(subclasses, [&](const Atom& subclass) {
    if (subclass.kind != Is::Object || depth > kMostDelegates) return true;
    Cell& own = field(subclass, name);
    return (!read(own).empty() && own.shadows) || is_overridden(subclass, name, depth + 1);
  });
}

Values Flow::classes_of(const Atom& object, int depth) {
  if (!object.is_own_object() || object.site->kind != Op::Kind::Function || depth > kMostDelegates) return {{Is::Lost}};
  Values found = {{Is::Function, "", object.site}};
  if (depth == 0 && !is_parameter(object)) return found;
  for (const Atom& subclass : Values(read(field(object, kSubclasses)))) merge(found, classes_of(subclass, depth + 1));
  return found;
}

Values Flow::own_members(const Atom& object, std::string_view name, bool called, int depth) {
  if (object.kind == Is::Function && name == "prototype") return {{Is::Object, "", object.site}};
  if (object.name == "Entry") return name == "0" ? Values{{Is::Lost}} : read(field(object, kAll));
  if (object.name == "Dict" && name == kEach) return {{Is::Lost}};
  const bool index = !name.empty() && std::isdigit(static_cast<unsigned char>(name[0]));
  if ((object.name == "Entries" && (is_element(name) || index)) || (object.name == "Map" && name == kEach))
    return {{Is::Object, "Entry", object.site, nullptr, object.origin}};

  Cell& cell = field(object, is_element(name) ? kAll : name);
  Values found = read(cell);
  if (!object.name.empty() && !is_element(name) && !is_special(name)) {
    if (called && !table_.guess(name).empty() && object.name == "any") return {{Is::Builtin, table_.guess(name)}};
    if (Values listed = builtin_member(object, name, called); !listed.empty()) return listed;
  }
  if (!is_element(name) && !is_special(name) && name != kConstructor) {
    merge(found, read(field(object, kAny)));
    // Other code may have stored something else here.
    if (called) merge(found, read(stray(Stray::Code, name)));
    if (std::ranges::count(found, Is::Text, &Atom::kind) > 0) merge(found, read(stray(Stray::Text, name)));
    const auto is_container = [](const Atom& atom) { return atom.kind == Is::Object && !atom.site_is_type(); };
    if (!object.place && std::ranges::any_of(found, is_container)) merge(found, read(stray(Stray::Alias, name)));
  }
  if ((cell.shadows && !is_element(name)) || name == kDelegate) return found;
  for (const Atom& delegate : Values(read(field(object, kDelegate)))) {
    if (delegate.site == object.site && delegate.kind == object.kind) continue;
    Atom source = delegate;
    // A base class has no place; what was spread keeps its own.
    if (source.kind == Is::Function) source.place = nullptr;
    const Values inherited = depth < kMostDelegates ? lookup(source, name, called, depth + 1) : Values{{Is::Lost}};
    // A type that the table describes has no other methods, so one of those is missing, and not a rival.
    const bool lacks_it = source.kind != Is::Function && table_.exactly(source.name) && inherited.size() == 1 &&
                          inherited[0].kind == Is::Builtin && !table_.find(inherited[0].name);
    if (!lacks_it || name == kConstructor || !methods_.contains(name)) merge(found, inherited);
  }
  return found;
}

Values Flow::lookup(const Atom& base, std::string_view name, bool called, int depth) {
  if (base.kind == Is::Nothing) return {};
  if (fuel_ == 0) return {{Is::Lost}};
  --fuel_;
  ++work_;
  Values found;
  if (base.is_unknown()) {
    std::string_view guess = called ? table_.guess(name) : "";
    // The program's own method of that name is looked into later; here only its result matters.
    if (!guess.empty() && methods_.contains(name) && table_.exactly(guess)->returns != "Scalar") guess = "";
    found = {guess.empty() ? Atom{base.kind} : Atom{Is::Builtin, guess}};
  } else if (name == kClass && has_fields(base)) {
    found = classes_of(base);
  } else if (has_fields(base)) {
    found = translate(own_members(base, name, called, depth), base.origin);
    if (called && depth == 0 && is_parameter(base) && base.name.empty() && is_overridden(base, name))
      found.push_back({Is::Lost});
  } else {
    return builtin_member(base, name, called);
  }
  if (!base.place) return found;
  const Place* place = place_of(base.place->root, base.place, name);
  for (Atom& atom : found) atom = held(atom, place);
  // After `a.x = b`, a write below `a.x` is one to `b`.
  if (called || !is_parameter(base) || !assigned_.contains(name)) return found;
  for (const Atom& atom : read(heap_[{base.place, nullptr, name}])) {
    if (is_parameter(atom) && atom.place->root->owner == base.place->root->owner) include(found, atom);
  }
  return found;
}

Values Flow::member(const Values& bases, std::string_view name, bool called) {
  Values found;
  for (const Atom& base : bases) merge(found, lookup(base, name, called));
  const auto is_builtin = [](const Atom& atom) { return atom.kind == Is::Builtin; };
  if (called && std::ranges::any_of(found, is_builtin)) merge(found, read(stray(Stray::Patch, name)));
  // Other code may have filled an argument's members, or one that was only ever seen to be null.
  const bool blank = std::ranges::all_of(found, [](const Atom& atom) { return atom.kind == Is::Nothing; });
  if (!blank || !is_closed()) return found;
  if (const std::string_view general = kept("Object#" + std::string(name)); called && table_.exactly(general))
    return {{Is::Builtin, general}};
  for (const Atom& base : bases) {
    if (base.kind == Is::Nothing) continue;
    include(found, placed({Is::Lost}, base.place ? place_of(base.place->root, base.place, name) : nullptr));
  }
  return found;
}

Values Flow::values_at(const Values& roots, const Place* place, bool called) {
  if (!place->parent) return roots;
  const Values bases = values_at(roots, place->parent);
  if (place->name != kDeeper) return member(bases, place->name, called);
  Values found;
  for (const Atom& base : bases) {
    if (base.kind < Is::Builtin) continue;
    include(found, placed({Is::Lost}, base.place ? place_of(base.place->root, base.place, kDeeper) : nullptr));
  }
  return found;
}

Values Flow::read_member(const Op& op) {
  if (op.in[1] && op.in[1]->cell.values.empty() && !is_closed()) return {};
  Values found;
  for (const Atom& base : op.in[0]->cell.values) {
    // Its own methods say what it yields.
    if ((op.indexes || op.name == kEach) && base.is_own_object())
      include(found, placed({Is::Lost}, base.place ? place_of(base.place->root, base.place, kAny) : nullptr));
  }
  for (const Atom& atom : member(op.in[0]->cell.values, name_of(op), op.called)) {
    const bool is_getter = atom.kind == Is::Function && atom.site->target->is_getter;
    merge(found, is_getter ? function_result(atom, op, Origin::Way::Direct) : Values{atom});
  }
  return found;
}

// What is put into an unknown object may turn up in any.
void Flow::note_store(const Atom& base, std::string_view name, const Values& values, bool is_code) {
  if (is_special(name) || is_element(name)) return;
  if (is_code && base.kind == Is::Builtin) write(stray(Stray::Patch, name), {{Is::Lost}});
  if (!base.is_unknown() && !base.site_is_type()) return;
  if (is_code) write(stray(Stray::Code, name), {{Is::Lost}});
  write(stray(Stray::Text, name), {{Is::Scalar}});
  if (is_parameter(base) &&
      std::ranges::any_of(values, [](const Atom& one) { return one.place && !one.place->parent; }))
    write(stray(Stray::Alias, name), {{Is::Lost}});
}

// What a function puts into an argument, each call of it puts into what it passes.
void Flow::note_filling(const Atom& base, std::string_view name, Values values) {
  if (!is_parameter(base) || base.place->root->position == Variable::kSelf || is_special(name)) return;
  std::erase_if(values, [&](const Atom& atom) {
    return atom.kind < Is::Builtin || (atom.place && atom.place->root == base.place->root);
  });
  if (values.empty()) return;
  write(heap_[{base.place, nullptr, name}], values);
  write(heap_[{base.place->root->owner, nullptr, kFilled}], {{Is::Opaque, name, nullptr, base.place}});
}

void Flow::fill_arguments(const Origin* origin) {
  for (const Atom& filled : Values(read(heap_[{origin->callee, nullptr, kFilled}]))) {
    if (!filled.place) continue;
    Values targets = translate({{Is::Opaque, "", nullptr, filled.place}}, origin);
    // An instance of a class shares its members with all the others, which the store has reached or marked already.
    std::erase_if(targets, [](const Atom& atom) {
      return !is_parameter(atom) && (!atom.site || atom.site->kind == Op::Kind::Function);
    });
    if (targets.empty()) continue;
    store(targets, filled.name, translate(read(heap_[{filled.place, nullptr, filled.name}]), origin));
  }
}

void Flow::store(const Values& bases, std::string_view name, const Values& values, bool shadows) {
  bool is_code = false;
  for (const Atom& value : values) {
    if (value.kind != Is::Function && value.kind != Is::Builtin) continue;
    is_code = true;
    if (!is_element(name)) definitions_[name].insert(value.site ? value.site->target : nullptr);
  }
  for (const Atom& base : bases) {
    if (!shadows) note_store(base, name, values, is_code);
    note_filling(base, name, values);
    if (name == kSubclasses && !base.name.empty()) {
      const Builtin* row = table_.exactly(base.name);
      extended_.insert(row && row->returns != "instance" && !row->returns.empty() ? row->returns : base.name);
    }
    if (!has_fields(base) || !base.site) continue;
    if (base.kind == Is::Function && name == "prototype") {
      store({{Is::Object, "", base.site}}, kDelegate, values);
      continue;
    }
    Cell& cell = field(base, name);
    cell.shadows |= shadows;
    write(cell, values);
    if (is_special(name) && name != kFields) continue;
    if (name != kFields && name != kConstructor) write(field(base, kAll), values);
    for (const Atom& value : values) {
      if (value.kind == Is::Function && !value.place && base.name.empty())
        write(value.site->target->self, {{base.kind, "", base.site}});
    }
  }
}

// A descriptor's functions become the accessors of the member that it is for, or traps if that is not known.
void Flow::describe(const Builtin& row, const Values& targets, const Invocation& invocation) {
  const bool is_single = invocation.arguments.size() > 2;
  const Values keys = invocation.argument(1);
  const bool is_named = is_single && keys.size() == 1 && keys[0].kind == Is::Text;
  for (const Atom& descriptor : is_single ? invocation.arguments[2] : member(keys, kAny)) {
    for (size_t i = 0; i < row.accessors.size(); ++i) {
      Values found = lookup(descriptor, row.accessors[i]);
      if (i < 2) std::erase_if(found, [](const Atom& atom) { return atom.kind != Is::Function; });
      if (found.empty()) continue;
      for (const Atom& atom : is_named&& i == 0 ? found : Values()) atom.site->target->is_getter = true;
      const std::string_view name = is_named ? keys[0].name : i < 2 ? kTrap : kAny;
      store(targets, is_named && i == 1 ? kept(std::string(name) + "=") : name, found);
    }
  }
}

}  // namespace understudy::effects
