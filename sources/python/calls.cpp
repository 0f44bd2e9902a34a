// Calls of the program's own functions and classes, and those that leave it.
#include <algorithm>

#include "sources/python/collections.hpp"
#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

using Is = Meaning::Is;

bool is_unused(Node call) { return call.parent().is("expression_statement"); }

}  // namespace

Arguments::Arguments(Node call) : call(call) {
  const Node list = call.field("arguments");
  for (const Node node : list.is("generator_expression") ? std::vector{list} : list.children()) {
    if (node.is_any({"list_splat", "dictionary_splat"})) unsupported(node);
    (node.is("keyword_argument") ? named : positional).push_back(node);
  }
}

void Arguments::expect(size_t least, size_t most, std::initializer_list<std::string_view> keywords) const {
  const auto is_expected = [&](Node node) { return is_among(node.field("name").text(), keywords); };
  if (positional.size() < least || positional.size() > most || !std::ranges::all_of(named, is_expected))
    unsupported(call);
}

Node Arguments::keyword(std::string_view name) const {
  const auto found = std::ranges::find_if(named, [&](Node node) { return node.field("name").text() == name; });
  return found == named.end() ? Node() : found->field("value");
}

// One value for each formal: from `given`, then from the arguments of `call` if there is one, then from defaults.
std::vector<Expr> Reader::bound(const std::vector<Formal>& formals, Node call, std::vector<Expr> given) {
  const Arguments written(call);
  for (const Node node : written.positional) given.push_back(value(node));
  if (std::ssize(given) > std::ranges::count(formals, true, &Formal::by_position)) {
    unsupported(call, "a call with too many arguments");
  }
  given.resize(formals.size());
  for (const Node node : written.named) {
    const auto formal = std::ranges::find(formals, node.field("name").text(), &Formal::name);
    if (formal == formals.end() || !formal->by_name || given[formal - formals.begin()]) unsupported(node);
    given[formal - formals.begin()] = value(node.field("value"));
  }
  for (size_t at = 0; at < formals.size(); ++at) {
    if (given[at]) continue;
    if (!formals[at].fallback) unsupported(call, "a call without `" + formals[at].name + "`");
    given[at] = fixed_value(formals[at].fallback);
  }
  return given;
}

Expr Reader::call_function(Node definition, Node call, std::vector<Expr> given) {
  const Node name = definition.is("lambda") ? definition.parent().field("left") : definition.field("name");
  return b_.call({std::string(name.text()), definition}, bound(formals_of(definition), call, std::move(given)));
}

Expr Reader::call_inline(Node function, Node call, std::vector<Expr> given) {
  const std::vector<Formal> formals = formals_of(function);
  // A default is computed where the function is made.
  if (std::ranges::any_of(formals, [](const Formal& each) { return bool(each.fallback); }) ||
      function.has_token("async")) {
    unsupported(function);
  }
  given = bound(formals, call, std::move(given));
  if (std::ranges::count(inlining_, function)) unsupported(function, "a nested function that calls itself");
  Setting<std::vector<Node>> within(inlining_, inlining_);
  inlining_.push_back(function);
  for (size_t at = 0; at < formals.size(); ++at) {
    const Var variable = b_.hidden(formals[at].name, function);
    b_.assign(variable, given[at]);
    locals_.add(function, formals[at].name, variable);
  }
  declare_locals(function, false);
  if (function.is("lambda")) return value(function.field("body"));
  return b_.inlined([&](const auto& give) {
    const Setting<Jumps> inner(jumps_, {give});
    const Setting<Expr> handling(handling_, {});
    block(function.field("body"));
    if (b_.is_reached()) give(null());
  });
}

// The def or lambda that a local name is bound to, once.
Node Reader::local_function(Node name) {
  for (Node scope = enclosing(name, {"function_definition"}); scope;
       scope = enclosing(scope, {"function_definition"})) {
    if (locals_.in(scope, name.text()) != local(name)) continue;
    std::vector<Node> bindings = bindings_in(scope.field("body"));
    std::erase_if(bindings, [&](Node each) { return each.text() != name.text(); });
    if (bindings.size() != 1 || !is_internal(value(name), "function")) break;
    const Node made = bindings.front().parent();
    if (made.is("function_definition")) return made;
    if (made.field("right").is("lambda")) return made.field("right");
  }
  unsupported(name, "calling `" + std::string(name.text()) + "`, which is a variable");
}

Expr Reader::invoke(Node callee, const std::vector<Expr>& arguments) {
  if (callee.is("lambda")) return call_inline(callee, {}, arguments);
  if (local(callee)) return call_inline(local_function(callee), {}, arguments);
  const std::optional<Meaning> meaning = outer(callee);
  if (meaning && meaning->is == Is::Library) return library(meaning->name, callee, arguments);
  if (!meaning || meaning->is != Is::Function || enclosing(meaning->node, {"class_definition"})) unsupported(callee);
  return call_function(meaning->node, {}, arguments);
}

Expr Reader::construct(const Class& made, Node call) {
  if (made.is == Class::Is::Enum) {
    const Arguments given(call);
    given.expect(1, 1);
    const Expr wanted = value(given.at(0));
    return b_.inlined([&](const auto& give) {
      for (const Class::Member& each : made.members)
        b_.when(on(call).same(wanted, each.value), [&] { give(each.member); });
      if (!is_plain(wanted, Sort::Int)) unsupported(call, "a value that is not in " + made.name);
      b_.raise(b_.text("ValueError"), concatenated(on(call).text(wanted), b_.text(" is not a valid " + made.name)));
    });
  }
  if (made.is != Class::Is::Dataclass) unsupported(call);
  std::vector<Formal> formals;
  Type type = record_type({}, {}).written_as(Wire::Object, made.name);
  for (const Class::Field& each : made.fields) {
    if (each.value.is("call")) unsupported(each.value);
    formals.push_back({each.name, each.annotation, each.value});
    type.fields.push_back(each.name);
  }
  return make(Op::MakeRecord, type, bound(formals, call, {}));
}

Expr Reader::event(Node node, Callee callee) {
  const Arguments given(node);
  std::vector<Expr> arguments = values(given.positional);
  if (!given.named.empty()) unsupported(node, "keyword arguments of an unknown call");
  std::ranges::for_each(arguments, outward);
  return b_.event(std::move(callee), arguments, is_unused(node) ? null_type() : unknown_result(b_));
}

Expr Reader::print(const std::vector<Node>& nodes, Node separator, Node end) {
  const std::vector<Expr> given = values(nodes);
  const auto option = [&](Node node, const char* usual) {
    const std::optional<std::string> text = node ? known_text(value(node)) : usual;
    if (!text) unsupported(node);
    return b_.text(*text);
  };
  Expr line = b_.text("");
  for (size_t at = 0; at < given.size(); ++at) {
    line = concatenated(at ? concatenated(line, option(separator, " ")) : line, on(nodes[at]).text(given[at]));
  }
  return b_.event({"", "print"}, {concatenated(line, option(end, "\n"))}, null_type());
}

Expr Reader::call_method(Node node) {
  const Node receiver = node.field("function").field("object");
  const std::string name(node.field("function").field("attribute").text());
  const std::optional<Meaning> held = outer(receiver);
  if (held && held->is == Is::Constant && held->node.is("call") && root_of(held->node) == root_of(node) &&
      library_name(sources_, held->node) == "logging.getLogger") {
    return event(node, {held->name, name});
  }
  return b_.split(value(receiver), [&](const Expr& object) {
    if (is_plain(object, Sort::String)) return string_method(object, name, Arguments(node));
    if (is_plain(object, Sort::List)) return list_method(object, name, Arguments(node));
    if (is_collection(object.type())) return collection_method(object, name, Arguments(node));
    if (is_table(object)) return dict_method(object, name, Arguments(node));
    if (is_plain(object, Sort::Float) && name == "is_integer") {
      Arguments(node).expect(0, 0);
      return is_finite(object) && equal(make(Op::Floor, {object}), object);
    }
    if (object.type().name.empty()) unsuited(name, {object});
    const std::optional<Meaning> method = class_member(sources_, class_of(sources_, object.type()).node, name);
    if (!method || method->is != Is::Function || object.type().field(name)) unsupported(node);
    const std::vector<std::string> decorators = decorators_of(sources_, method->node);
    if (decorators == std::vector<std::string>{"staticmethod"}) return call_function(method->node, node, {});
    if (!decorators.empty()) unsupported(node);
    return call_function(method->node, node, {object});
  });
}

Expr Reader::call(Node node) {
  const Node callee = node.field("function");
  if (local(callee)) return call_inline(local_function(callee), node, {});
  const std::optional<Meaning> meaning = outer(callee);
  if (!meaning && !callee.is("attribute")) unsupported(node);
  if (!meaning) return call_method(node);
  if (meaning->is == Is::Class) return construct(class_at(sources_, meaning->node), node);
  if (meaning->is == Is::Function || meaning->node.is("lambda")) {
    if (std::ranges::count(decorators_of(sources_, meaning->node), "property")) unsupported(node);
    return call_function(meaning->node, node, {});
  }
  if (meaning->is != Is::Library) unsupported(node);
  const std::string& name = meaning->name;
  const size_t dot = name.rfind('.');
  if (dot != std::string::npos && !is_computing_module(name.substr(0, name.find('.'))) &&
      !name.starts_with("os.path.")) {
    return event(node, {name.substr(0, dot), name.substr(dot + 1)});
  }
  const Arguments given(node);
  if (name == "print") {
    given.expect(is_python2(node), is_python2(node) && !has_future(node, "print_function") ? 1 : SIZE_MAX,
                 {"sep", "end"});
    if (node.field("arguments").has_token(",") && given.positional.size() == 1 && is_python2(node)) unsupported(node);
    if (is_python2(node) && (!is_unused(node) || node.parent().has_token(","))) unsupported(node);
    return print(given.positional, given.keyword("sep"), given.keyword("end"));
  }
  if (std::optional<Expr> result = consume(name, given)) return *result;
  given.expect(0, SIZE_MAX);
  return library(name, node, values(given.positional));
}

}  // namespace understudy::python
