// What calls return.
#include <algorithm>

#include "sources/effects/flow.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;
using Way = Origin::Way;

constexpr int kLongestOrigin = 3;

int length_of(const Origin* origin) { return origin ? 1 + length_of(origin->outer) : 0; }

// Whether `call`, `apply` and `bind` on them are a function's own.
bool are_functions(const Values& values) {
  return !values.empty() && std::ranges::none_of(values, [](const Atom& atom) {
    return (atom.kind == Is::Object && !(atom.site && atom.site->is_exports)) ||
           (atom.kind == Is::Builtin && atom.name == "Reflect");
  });
}

}  // namespace

Way way_of(const Builtin& row) {
  return row.callback == "fold" ? Way::Fold : row.callback == "memo" ? Way::Memo : Way::Callback;
}

Values Invocation::argument(int position, std::string_view keyword, bool rest) const {
  if (position == Variable::kSelf) return receiver;
  Values found;
  int index = 0;
  bool spread = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view given = i < keywords.size() ? keywords[i] : "";
    spread = spread || given == kAny;
    if (given.empty() || given == kAny) {
      const bool reaches =
          position >= 0 && (index == position || (spread && index < position) || (rest && index > position));
      if (reaches) merge(found, arguments[i]);
      index += given.empty() ? 1 : 0;
    } else if (given == keyword || given == kDelegate || (rest && position == Variable::kByKeyword)) {
      merge(found, arguments[i]);
    }
  }
  return found;
}

Values Invocation::argument(const Variable& parameter) const {
  return argument(parameter.position, parameter.name, parameter.rest);
}

Invocation Flow::invocation(const Op& call) {
  if (call.kind == Op::Kind::Member) return {.receiver = read(call.in[0])};
  const bool foreign = &call != reader_;
  const auto values = [&](const Op* op) { return op && !foreign ? op->cell.values : read(op); };
  Invocation made{values(call.in[0]), values(call.in[1]), {}, call.keywords, call.constructs};
  for (size_t i = 2; i < call.in.size(); ++i) made.arguments.push_back(values(call.in[i]));
  const bool reflective = is_among(call.name, {"call", "apply", "bind"}) && table_.exactly("Function#bind");
  if (!reflective || !are_functions(made.receiver)) return made;
  made.shifted = true;
  made.callees = call.name == "bind" ? Values{{Is::Builtin, "Function#bind"}} : made.receiver;
  if (call.name == "bind") return made;
  made.receiver = made.argument(0);
  if (made.arguments.empty()) return made;
  made.arguments.erase(made.arguments.begin());
  made.keywords.erase(made.keywords.begin());
  if (call.name == "apply" && !made.arguments.empty()) {
    made.arguments = {member(made.arguments[0], kAny)};
    made.keywords = {kAny};
  }
  return made;
}

Values Flow::elements(const Invocation& invocation) {
  Values holders = invocation.receiver;
  std::erase_if(holders, [](const Atom& atom) { return atom.kind == Is::Builtin; });
  if (!holders.empty()) return member(holders, kAny);
  for (const Values& argument : invocation.arguments) merge(holders, argument);
  std::erase_if(holders, [](const Atom& atom) { return atom.kind == Is::Function || atom.kind == Is::Builtin; });
  return member(holders, kEach);
}

Values Flow::yielded(const Invocation& invocation, Way way, int position) {
  Values found;
  if ((way == Way::Fold && position == 0) || (way == Way::Memo && position == 1)) {
    for (const Values& argument : invocation.arguments) merge(found, argument);
    // What one step returns, the next is given.
    for (const Atom& step : way == Way::Fold ? found : Values()) {
      for (const Atom& atom : step.kind == Is::Function ? read(step.site->target->returns) : Values()) {
        const Variable* root = atom.place ? atom.place->root : nullptr;
        if (root && root->owner != step.site->target) include(found, atom);
        if (root && root->owner == step.site->target && root->position > 0)
          merge(found, values_at(elements(invocation), atom.place));
      }
    }
    std::erase_if(found, [](const Atom& atom) { return atom.kind == Is::Function; });
    if (invocation.arguments.size() > 1) return found;
  }
  merge(found, elements(invocation));
  // A block with several parameters takes an array apart.
  const bool unpacks = std::ranges::any_of(invocation.argument(Variable::kByKeyword, "&"), [](const Atom& block) {
    return block.kind == Is::Function && block.site->target->parameters.size() > 1;
  });
  for (const Atom& element : unpacks&& way == Way::Callback ? found : Values()) {
    if (element.kind == Is::Object && element.name == "Array" && !element.place) merge(found, lookup(element, kAny));
  }
  return found;
}

const Origin* Flow::followed_by(const Origin* inner, const Origin& last) {
  const Origin& first = inner ? *inner : last;
  const Origin* outer = inner ? followed_by(inner->outer, last) : nullptr;
  return &*origins_.insert({first.callee, first.call, first.way, outer}).first;
}

Values Flow::translate(Values values, const Origin* origin) {
  // Looking into an argument may lead back to the call that it was given to.
  static thread_local int nesting = 0;
  if (origin && nesting > 2 * kLongestOrigin) return values.empty() ? values : Values{{Is::Lost}};
  ++nesting;
  for (; origin && !values.empty(); origin = origin->outer) {
    Values next;
    work_ += std::ssize(values);
    for (Atom atom : values) {
      const Variable* root = atom.place ? atom.place->root : nullptr;
      if (root && root->owner == origin->callee && root->is_parameter()) {
        if (fuel_ == 0) {
          include(next, {Is::Lost});
          continue;
        }
        const Invocation made = invocation(*origin->call);
        const bool is_new = root->position == Variable::kSelf && origin->callee->is_constructor;
        const Values given =
            origin->way == Way::Direct ? made.argument(*root) : yielded(made, origin->way, root->position);
        if (!is_new) merge(next, values_at(given, atom.place));
        if (!is_new) continue;
      }
      if (root && root->owner == origin->callee) atom.place = nullptr;
      const bool made_there = atom.site && (atom.origin || atom.site->function->is_within(origin->callee));
      if (made_there && length_of(atom.origin) < kLongestOrigin && !atom.site->is_type)
        atom.origin = followed_by(atom.origin, *origin);
      include(next, atom);
    }
    values = std::move(next);
  }
  --nesting;
  return values;
}

Values Flow::promised(const Op& op, const Values& values) {
  // The callee's operation is the promise's site, as the call's may be that of its value.
  const Atom promise{Is::Object, "Promise", op.in[0]};
  store({promise}, kAny, awaited(values));
  return {promise};
}

Values Flow::awaited(const Values& values) {
  Values found;
  for (const Atom& atom : values)
    merge(found, atom.kind == Is::Object && atom.name == "Promise" ? member({atom}, kAny) : Values{atom});
  return found;
}

Values Flow::function_result(const Atom& callee, const Op& call, Way way) {
  const Function& function = *callee.site->target;
  const Origin* origin = followed_by(nullptr, {&function, &call, way});
  fill_arguments(origin);
  Values found = translate(read(function.returns), origin);
  found = translate(std::move(found), callee.origin);
  for (Atom& atom : found) {
    // What a closure gives out of its own state belongs to whoever holds the closure.
    if (!atom.place || is_visible(*atom.place->root, *call.function) || atom.place->root->is_parameter()) continue;
    atom.place = callee.place;
  }
  if (found.empty() && is_closed()) found = {{Is::Nothing}};
  return function.is_async ? promised(call, found) : found;
}

Values Flow::builtin_result(const Builtin& row, const Atom& callee, const Op& op, const Invocation& invocation) {
  const std::string& returns = row.returns;
  const bool is_method = callee.name.find('#') != std::string_view::npos;
  const Atom made{Is::Object,
                  returns == "instance" ? callee.name
                  : returns == "object" ? ""
                                        : std::string_view(returns),
                  &op};
  const Values first = invocation.argument(0);
  Values given, produced;
  for (const Values& argument : invocation.arguments) {
    merge(given, argument);
    for (const Atom& atom : row.callback.empty() ? Values() : argument) {
      if (atom.kind == Is::Function) merge(produced, function_result(atom, op, way_of(row)));
      if (atom.kind == Is::Builtin) merge(produced, {{Is::Opaque}});
    }
  }
  const Values holder = is_method ? invocation.receiver : Values{made};
  if (row.stores == "all") store(holder, kAny, given);
  if (row.stores == "last" && !invocation.arguments.empty()) store(holder, kAny, invocation.arguments.back());
  if (row.stores == "elements") store(returns == "copy" ? Values{made} : holder, kAny, member(given, kAny));
  const Values& target = is_method || returns != "first" ? holder : first;
  if (row.stores == "members") store(target, kDelegate, row.accessors.empty() ? given : first);
  if (row.stores == "produced") store({made}, kAny, produced);
  if (row.stores == "unknown") store({made}, kAny, {{Is::Lost}});
  if (row.stores == "traps") store(target, kTrap, member(invocation.argument(1), kAny));
  if (!row.accessors.empty()) describe(row, target, invocation);

  if (returns.empty()) return {{Is::Opaque}};
  if (returns == "Scalar") return {{Is::Scalar}};
  if (returns == "unknown") return {{Is::Lost}};
  if (returns == "receiver") return invocation.receiver;
  const bool decorates = std::ranges::any_of(first, [](const Atom& atom) { return atom.kind >= Is::Builtin; });
  if (returns == "first" || (returns == "decorator" && decorates)) return first;
  if (returns == "decorator" && first.empty() && !invocation.arguments.empty() && !is_closed()) return {};
  if (returns == "decorator" || returns == "<same>") return {{Is::Builtin, "<same>"}};
  if (returns == "element" || returns == "folded") {
    Values found = returns == "element" ? elements(invocation) : produced;
    if (invocation.arguments.size() > 1) merge(found, invocation.arguments.back());
    if (returns == "folded" && invocation.arguments.size() > 1) merge(found, invocation.arguments.front());
    std::erase_if(found, [&](const Atom& atom) { return returns == "folded" && atom.kind == Is::Function; });
    return found;
  }
  if (returns == "produced") return produced.empty() && is_closed() ? Values{{Is::Lost}} : produced;
  if (!is_among(returns, {"copy", "list", "mapped", "nested", "Entries"})) return {made};
  const bool maps = returns == "mapped" && (is_method || invocation.arguments.size() > 1);
  return copy_result(row, op, invocation, maps ? &produced : nullptr);
}

Values Flow::copy_result(const Builtin& row, const Op& op, const Invocation& invocation, const Values* produced) {
  Values contents = produced ? *produced : elements(invocation);
  if (row.returns == "nested") {
    const Atom inner{Is::Object, "Array", op.in[0]};
    for (Values argument : invocation.arguments) {
      std::erase_if(argument, [](const Atom& atom) { return atom.kind == Is::Function; });
      merge(contents, member(argument, kEach));
    }
    store({inner}, kAny, contents);
    contents = {inner};
  }
  Values sources = invocation.receiver;
  std::erase_if(sources, [](const Atom& atom) { return atom.kind == Is::Builtin; });
  if (row.returns != "copy" || sources.empty())
    sources = {{Is::Object, is_among(row.returns, {"copy", "nested"}) ? "any" : "Array"}};
  Values found;
  for (const Atom& source : sources) {
    Atom copy{Is::Object, source.kind == Is::Object && source.name != "Entries" ? source.name : "any", &op};
    if (row.returns == "Entries") copy.name = "Entries";
    if (source.kind < Is::Builtin) copy = {source.kind == Is::Nothing ? Is::Nothing : Is::Scalar};
    store({copy}, kAny, contents);
    include(found, copy);
  }
  return found;
}

// Ruby's `to_s` of a string is that string, so a change to the one is a change to the other.
Values Flow::shared_result(const Values& results, const Values& sources) {
  Values found = results;
  for (const Atom& source : sources) {
    for (const Atom& result : source.place ? results : Values()) {
      const bool is_alike = source.kind == Is::Opaque || (source.kind == Is::Object) == (result.kind == Is::Object);
      if (is_alike) include(found, held(result, source.place));
    }
  }
  return found;
}

Values Flow::call_result(const Op& op) {
  const Invocation made = invocation(op);
  Values found;
  for (const Atom& callee : made.callees) {
    if (callee.kind == Is::Function && (op.constructs || callee.site->target->is_class)) {
      Atom object{Is::Object, "", callee.site};
      const Values constructors = callee.site->target->is_class ? lookup(object, kConstructor) : Values{callee};
      for (const Atom& constructor : constructors) {
        if (constructor.kind != Is::Function) continue;
        write(constructor.site->target->self, callee.site->target->is_class ? Values() : Values{object});
        object.origin = followed_by(nullptr, {constructor.site->target, &op, Way::Direct});
      }
      include(found, object);
    } else if (callee.kind == Is::Function) {
      merge(found, function_result(callee, op, Way::Direct));
    } else if (const Builtin* row = callee.kind == Is::Builtin ? table_.find(callee.name) : nullptr) {
      Values result = builtin_result(*row, callee, op, made);
      if (row->shares) result = shared_result(result, op.in[1] ? made.receiver : made.argument(0));
      merge(found, row->promise ? promised(op, result) : result);
    } else if (callee.kind == Is::Builtin && op.constructs) {
      merge(found, {{Is::Object, callee.name, &op}});
    } else if (callee.kind != Is::Nothing && !(callee.kind == Is::Object && made.callees.size() > 1)) {
      merge(found, {{Is::Lost}});
    }
  }
  return found;
}

}  // namespace understudy::effects
