// Python's functions, branches, loops and errors.
#include <algorithm>

#include "sources/ir/externs.hpp"
#include "sources/python/reader.hpp"
#include "sources/scripting/keywords.hpp"

namespace understudy::python {
namespace {

Node caught_name(Node clause) {
  const Node caught = clause.field("value");
  return caught.is("as_pattern") ? caught.field("alias").child(0) : clause.field("alias");
}

}  // namespace

void Reader::declare_locals(Node function, bool named) {
  std::vector<std::string_view> seen;
  const std::vector<Formal> formals = formals_of(function);
  const std::vector<Node> bindings = bindings_in(function.field("body"));
  for (const Node name : bindings) {
    const bool is_formal = std::ranges::count(formals, name.text(), &Formal::name) > 0;
    const auto is_caught = [](Node each) { return caught_name(enclosing(each, {"except_clause"})) == each; };
    const auto clashes = [&](Node other) { return other.text() == name.text() && !is_caught(other); };
    if (is_caught(name) && (is_formal || std::ranges::any_of(bindings, clashes))) {
      b_.refuse(name, "an error that has the name of a variable");
    }
    if (is_formal || std::ranges::count(seen, name.text())) continue;
    seen.push_back(name.text());
    locals_.add(function, name.text(), named ? b_.declare(name.text(), name) : b_.hidden(name.text(), name));
  }
}

// A cache changes nothing if its keys are equal only when they are alike, and its results cannot be changed.
void Reader::check_cached(Node definition, const std::vector<Var>& arguments) {
  for (const Var argument : arguments) {
    const Expr given = b_.read(argument);
    if (!is_plain(given, Sort::Int) && !is_plain(given, Sort::String)) unsuited("functools.cache", {given});
  }
  jumps_.returns = [this, definition](const Expr& result) {
    if (is_reference(result.type())) unsupported(definition.parent());
    b_.return_value(result);
  };
}

void Reader::function(Node definition, const std::vector<Var>& arguments) {
  if (definition.is("identifier")) return b_.return_value(outward(value(definition)));
  if (is_extern(b_, definition) && definition.field("return_type"))
    return return_from_extern(b_, definition, arguments, annotated_type(sources_, definition.field("return_type")));
  if (definition.has_token("async")) unsupported(definition);
  for (const Node node : definition.descendants()) {
    if (node.is_any({"yield", "global_statement", "nonlocal_statement", "exec_statement"})) unsupported(node);
  }
  jumps_.returns = [this](const Expr& result) { b_.return_value(outward(result)); };
  bool cached = false;
  for (const std::string& decorator : decorators_of(sources_, definition)) {
    cached |= is_among(decorator, {"functools.cache", "functools.lru_cache"});
    const bool of_class =
        enclosing(definition, {"class_definition"}) && is_among(decorator, {"staticmethod", "property"});
    if (!of_class && !is_among(decorator, {"functools.cache", "functools.lru_cache"})) unsupported(definition.parent());
  }
  if (cached) check_cached(definition, arguments);
  const std::vector<Formal> formals = formals_of(definition);
  std::vector<Var> given = arguments;
  Keywords keywords(b_, given);
  if (given.size() > formals.size()) unsupported(definition, "a call with too many arguments");
  for (size_t at = 0; at < formals.size(); ++at) {
    const Formal& formal = formals[at];
    const Var variable = at < given.size() ? given[at] : b_.hidden(formal.name, definition);
    const Yield fallback = [&] {
      if (!formal.fallback) unsupported(definition, "a call without `" + formal.name + "`");
      return fixed_value(formal.fallback);
    };
    if (at >= given.size()) b_.assign(variable, formal.by_name ? keywords.take(formal.name, fallback) : fallback());
    b_.bind(formal.name, variable);
    locals_.add(definition, formal.name, variable);
  }
  keywords.finish();
  declare_locals(definition, true);
  if (definition.is("lambda")) return jumps_.returns(value(definition.field("body")));
  block(definition.field("body"));
  if (b_.is_reached()) jumps_.returns(null());
  if (cached && b_.events() > 0) b_.refuse(definition.parent(), "a cached function that makes unknown calls");
}

void Reader::block(Node node) {
  for (const Node each : node.children()) b_.statement(each, [&] { statement(each); });
}

void Reader::statement(Node node) {
  if (node.is("expression_statement")) {
    for (const Node each : node.children()) {
      if (!each.is_any({"string", "ellipsis"}) || each.child(1).is("interpolation") || each.child(3)) value(each);
    }
  } else if (node.is("return_statement")) {
    jumps_.returns(node.child(0) ? value(node.child(0)) : null());
  } else if (node.is_any({"break_statement", "continue_statement"})) {
    const Visit& jump = node.is("break_statement") ? jumps_.breaks : jumps_.continues;
    if (!jump) unsupported(node);
    jump(null());
  } else if (node.is("if_statement")) {
    branch(node, fields_of(node, "alternative"), 0);
  } else if (node.is_any({"while_statement", "for_statement"}) && !node.has_token("async")) {
    loop(node);
  } else if (node.is("raise_statement")) {
    raise(node);
  } else if (node.is("assert_statement")) {
    b_.when(condition(node.child(0)), {}, [&] {
      b_.raise(b_.text("AssertionError"), node.child(1) ? on(node).text(value(node.child(1))) : b_.text(""));
    });
  } else if (node.is("try_statement")) {
    attempt(node);
  } else if (node.is("match_statement")) {
    match(node);
  } else if (node.is("function_definition")) {
    b_.assign(variable(node.field("name")), internal("function", {}));
  } else if (node.is("print_statement") && is_python2(node) && !node.tokens().back().is(",")) {
    if (node.children().size() > 1) unsupported(node);
    print(node.children(), {}, {});
  } else if (!node.is("pass_statement")) {
    unsupported(node);
  }
}

void Reader::branch(Node node, const std::vector<Node>& alternatives, size_t next) {
  if (node.is("else_clause")) return block(node.field("body"));
  b_.when(
      condition(node.field("condition")), [&] { block(node.field("consequence")); },
      [&] {
        if (next == alternatives.size()) return;
        b_.statement(alternatives[next], [&] { branch(alternatives[next], alternatives, next + 1); });
      });
}

void Reader::loop(Node node) {
  b_.labelled([&](Label end) {
    const auto pass = [&](Label next) {
      const Setting<Jumps> inner(
          jumps_, {jumps_.returns, [&](const Expr&) { b_.leave(end); }, [&](const Expr&) { b_.leave(next); }});
      block(node.field("body"));
    };
    if (node.is("while_statement")) {
      while_loop(
          b_, [&] { return condition(node.field("condition")); }, [&](Exits exits) { pass(exits.next); });
    } else {
      walk(node.field("right"))([&](const Expr& item) {
        assign(node.field("left"), item);
        b_.labelled(pass);
      });
    }
    block(node.field("alternative").field("body"));
  });
}

void Reader::raise(Node node) {
  const Node raised = node.child(0), cause = node.field("cause");
  if (cause && !cause.is("none") && !is_internal(value(cause), "caught error")) unsupported(node);
  if (!raised || local(raised)) {
    const Expr error = raised ? value(raised) : handling_;
    if (!bool(error) || !is_internal(error, "caught error")) unsupported(node);
    return b_.raise(part(error, 0), part(error, 1));
  }
  Node type = raised, message;
  if (raised.is("call")) {
    const Arguments given(raised);
    given.expect(0, 1);
    type = raised.field("function");
    message = given.at(0);
  } else if (raised.is("expression_list") && is_python2(node) && !raised.child(2)) {
    type = raised.child(0);
    message = raised.child(1);
    if (!message.is_any({"string", "binary_operator"})) unsupported(node);
  }
  if (!outer(type)) unsupported(type);
  const Expr name = b_.text(error_named(sources_, type));
  b_.raise(name, message ? on(node).text(value(message)) : b_.text(""));
}

void Reader::handle(const std::vector<Node>& clauses, const Expr& type, const Expr& message) {
  const Expr error = internal("caught error", {type, message});
  const Setting<Expr> handling(handling_, error);
  b_.labelled([&](Label end) {
    for (const Node clause : clauses) {
      Node caught = clause.field("value");
      if (caught.is("as_pattern")) caught = caught.child(0);
      if (caught.is("parenthesized_expression")) caught = caught.child(0);
      if (clause.field("alias") && !is_python2(clause)) unsupported(clause);
      Expr wanted = truth(!caught);
      for (const Node name : caught.is("tuple") || !caught ? caught.children() : std::vector{caught}) {
        if (!outer(name)) unsupported(name);
        const std::string parent = error_named(sources_, name);
        wanted = wanted || is_error_of(b_, type, parent, errors_of(sources_));
      }
      b_.when(wanted, [&] {
        if (const Node name = caught_name(clause)) {
          const Var held = b_.hidden(name.text(), name);
          b_.assign(held, error);
          locals_.add(clause, name.text(), held);
        }
        block(clause.children().back());
        b_.leave(end);
      });
    }
    b_.raise(type, message);
  });
}

void Reader::attempt(Node node) {
  std::vector<Node> clauses;
  Node otherwise, cleanup;
  for (const Node clause : node.children()) {
    if (clause.is("except_clause")) clauses.push_back(clause);
    if (clause.is("else_clause")) otherwise = clause.field("body");
    if (clause.is("finally_clause")) cleanup = clause.child(0);
    if (clause.is("except_group_clause")) unsupported(clause);
  }
  const Yield guarded = [&] {
    b_.labelled([&](Label end) {
      b_.attempt([&] { block(node.field("body")); },
                 [&](const Expr& type, const Expr& message) {
                   handle(clauses, type, message);
                   b_.leave(end);
                 });
      block(otherwise);
    });
    return null();
  };
  if (!cleanup) return void(guarded());
  with_cleanup(b_, node, jumps_, guarded, [&] {
    const Setting<Expr> handling(handling_, {});
    block(cleanup);
  });
}

}  // namespace understudy::python
