// Ruby's methods, branches, loops and errors. Each is an expression.
#include <algorithm>

#include "sources/ruby/reader.hpp"
#include "sources/scripting/keywords.hpp"

namespace understudy::ruby {

std::vector<Node> statements_of(Node body) {
  std::vector<Node> statements = body.children();
  std::erase_if(statements, [](Node each) { return each.is_any({"rescue", "else", "ensure", "empty_statement"}); });
  return statements;
}

void Reader::method(Node definition, std::vector<Var> arguments) {
  if (definition.is("constant")) return b_.return_value(outward(value(definition)));
  if (needs_object(sources_, definition)) {
    method_of(sources_, owner_of(definition), definition.field("name").text());
    self_ = arguments.at(0);
    arguments.erase(arguments.begin());
  }
  Keywords keywords(b_, arguments);
  const std::vector<Node> formals = formals_of(definition);
  if (arguments.size() > formals.size()) unsupported(definition, "a call with too many arguments");
  jumps_.returns = [this](const Expr& result) { b_.return_value(outward(result)); };
  for (size_t at = 0; at < formals.size(); ++at) {
    const std::string_view name = formal_name(formals[at]);
    const bool omitted = at >= arguments.size() || b_.type_of(arguments[at]).name == "(default)";
    const Var variable = omitted ? b_.hidden(name, formals[at]) : arguments[at];
    if (locals_.in(definition, name)) unsupported(formals[at]);
    locals_.add(definition, name, variable);
    b_.bind(name, variable);
    const Yield fallback = [&] {
      if (!formals[at].field("value")) unsupported(formals[at], "a call without `" + std::string(name) + "`");
      return value(formals[at].field("value"));
    };
    if (omitted) b_.assign(variable, formals[at].is("keyword_parameter") ? keywords.take(name, fallback) : fallback());
  }
  keywords.finish();
  declare_locals(definition);
  jumps_.returns(definition.field("body") ? value(definition.field("body")) : null());
}

Expr Reader::sequence(Node body) {
  Expr last = null();
  for (const Node each : statements_of(body)) {
    last = never();
    b_.statement(each, [&] {
      const Expr found = value(each);
      last = is_used(each) ? found : null();
    });
  }
  return last;
}

Expr Reader::rescued(const Yield& tried, const std::vector<Node>& clauses, Node otherwise) {
  return b_.inlined([&](const auto& give) {
    Expr result = never();
    b_.attempt([&] { result = tried(); },
               [&](const Expr& type, const Expr& message) {
                 const Expr error = internal("caught error", {type, message});
                 const Setting<Expr> handling(handling_, error);
                 for (const Node clause : clauses) {
                   const Ancestry errors = errors_of(sources_);
                   const Node names = clause.field("exceptions");
                   Expr wanted = names ? truth(false) : is_error_of(b_, type, "StandardError", errors);
                   for (const Node name : names.children())
                     wanted = wanted || is_error_of(b_, type, error_named(sources_, name), errors);
                   b_.when(wanted, [&] {
                     if (clause.field("variable")) assign(clause.field("variable").child(0), error);
                     give(clause.is("rescue") ? sequence(clause.field("body")) : value(clause.field("handler")));
                   });
                 }
                 b_.raise(type, message);
               });
    give(otherwise ? sequence(otherwise) : result);
  });
}

Expr Reader::body(Node node) {
  std::vector<Node> clauses;
  Node otherwise, cleanup;
  for (const Node clause : node.children()) {
    if (clause.is("rescue")) clauses.push_back(clause);
    if (clause.is("else")) otherwise = clause;
    if (clause.is("ensure")) cleanup = clause;
  }
  const Yield plain = [&] { return sequence(node); };
  const Yield guarded = [&] { return clauses.empty() && !otherwise ? plain() : rescued(plain, clauses, otherwise); };
  if (!cleanup) return guarded();
  return with_cleanup(b_, node, jumps_, guarded, [&] {
    const Setting<Expr> handling(handling_, {});
    sequence(cleanup);
  });
}

Expr Reader::conditional(Node node) {
  const auto branch = [&](Node taken) -> Yield {
    return [this, taken] {
      const Expr result = taken ? value(taken) : null();
      return taken && is_used(taken) ? result : null();
    };
  };
  const Yield first = branch(node.field(node.kind().ends_with("modifier") ? "body" : "consequence"));
  const Yield second = branch(node.field("alternative"));
  const bool inverted = node.kind().starts_with("unless");
  return b_.choose(condition(node.field("condition")), inverted ? second : first, inverted ? first : second);
}

Expr Reader::matches(Node pattern, const Expr& subject) {
  if (std::optional<Expr> instance = is_instance(subject, pattern)) return *instance;
  return b_.split(value(pattern), [&](const Expr& each) {
    return is_range(each) ? covers(b_, each, subject) : same(b_, each, subject);
  });
}

Expr Reader::selection(Node node) {
  const Expr subject = node.field("value") ? value(node.field("value")) : Expr();
  return b_.inlined([&](const auto& give) {
    for (const Node clause : node.children()) {
      if (clause.role() == "value") continue;
      if (clause.is("else")) return give(sequence(clause));
      const std::vector<Node> patterns = fields_of(clause, "pattern");
      const std::function<Expr(size_t)> from = [&](size_t at) {
        while (!patterns.at(at).is("pattern")) ++at;
        Expr holds = subject ? matches(patterns[at].child(0), subject) : condition(patterns[at].child(0));
        return at + 1 == patterns.size() ? holds
                                         : b_.choose(
                                               holds, [] { return truth(true); }, [&] { return from(at + 1); });
      };
      b_.when(from(0), [&] { give(sequence(clause.field("body"))); });
    }
    give(null());
  });
}

Expr Reader::repetition(Node node) {
  const Node inner = node.field("body");
  return b_.inlined([&](const auto& give) {
    const auto pass = [&](Label next) {
      const Setting<Jumps> within(jumps_, {jumps_.returns, give, [&](const Expr&) { b_.leave(next); }});
      value(inner);
    };
    if (node.is("for")) {
      const Expr collection = value(node.field("value").child(0));
      items_of(node, collection)([&](const Expr& item) {
        assign(node.field("pattern"), item);
        b_.labelled(pass);
      });
      return give(is_used(node) ? collection : null());
    }
    const Yield test = [&] {
      const Setting<Jumps> within(jumps_, {jumps_.returns});
      const Expr holds = condition(node.field("condition"));
      return node.kind().starts_with("until") ? !holds : holds;
    };
    const Pass each = [&](Exits exits) { pass(exits.next); };
    inner.is("begin") ? do_while_loop(b_, each, test) : while_loop(b_, test, each);
    if (b_.is_reached()) give(null());
  });
}

Expr Reader::jump(Node node) {
  const Visit leave = node.is("return") ? jumps_.returns : node.is("break") ? jumps_.breaks : jumps_.continues;
  if (!leave) unsupported(node);
  const std::vector<Expr> given = values(node.child(0).children());
  leave(given.empty() ? null() : given.size() == 1 ? given.front() : make(Op::MakeList, given));
  return never();
}

Expr Reader::raise(const Call& call) {
  call.expect(0, 2);
  Node type = call.arguments.empty() ? Node() : call.arguments[0];
  Node message = call.arguments.size() == 2 ? call.arguments[1] : Node();
  if (is_call(type) && type.field("method").text() == "new" && !message) {
    const Call made(type);
    made.expect(0, 1);
    message = made.arguments.empty() ? Node() : made.arguments[0];
    type = type.field("receiver");
  } else if (!type.is_any({"constant", "scope_resolution"}) ||
             (!message && type.text().find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos)) {
    const Expr raised = type ? value(type) : handling_;
    if (!bool(raised) || message || !(is_internal(raised, "caught error") || is_plain(raised, Sort::String)))
      unsupported(call.node);
    raised.is(Sort::String) ? b_.raise(b_.text("RuntimeError"), raised) : b_.raise(part(raised, 0), part(raised, 1));
    return never();
  }
  const Expr name = b_.text(error_named(sources_, type));
  each_shape(b_, message ? value(message) : name, [&](const Expr& text) {
    if (!is_plain(text, Sort::String)) unsuited("raise", {text});
    b_.raise(name, text);
  });
  return never();
}

}  // namespace understudy::ruby
