// JavaScript's statements and scopes.
#include <algorithm>

#include "sources/directives.hpp"
#include "sources/ir/externs.hpp"
#include "sources/javascript/collections.hpp"
#include "sources/javascript/reader.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

bool is_loop(Node node) {
  return node.is_any({"while_statement", "do_statement", "for_statement", "for_in_statement"});
}

// The parts of a `for` that are missing, or that the grammar wraps.
Node clause(Node node) {
  if (node.is_any({"empty_statement", ";"})) return {};
  return node.is("expression_statement") ? node.child(0) : node;
}

// Whether a class's constructor, if it has one, gives its one argument to Error and at most sets `name`.
bool passes_message_on(Node declaration) {
  const std::vector<Node> members = declaration.field("body").children();
  if (members.empty()) return true;
  const std::vector<Node> parameters = parameters_of(members[0]), steps = members[0].field("body").children();
  if (members.size() > 1 || members[0].field("name").text() != "constructor" || parameters.size() != 1 ||
      steps.empty()) {
    return false;
  }
  const Node parameter = parameters[0].field("pattern") ? parameters[0].field("pattern") : parameters[0];
  return !parameters[0].field("value") && steps[0].child(0).text() == "super(" + std::string(parameter.text()) + ")" &&
         std::all_of(steps.begin() + 1, steps.end(), [](Node step) {
           return step.child(0).field("left").text() == "this.name" && step.child(0).field("right").is("string");
         });
}

bool is_error_class(Sources& sources, Node name, int depth = 0) {
  const Outer outer = name.is("identifier") && depth < 8 ? resolve(sources, name) : Outer{Outer::Kind::Foreign};
  if (outer.kind == Outer::Kind::Unbound) {
    return is_among(name.text(), {"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "URIError"});
  }
  const Node base = outer.node.child(1).child(0);
  return outer.node.is("class_declaration") && outer.node.child(1).is("class_heritage") &&
         outer.node.field("name").text() == name.text() && passes_message_on(outer.node) &&
         is_error_class(sources, base.is("extends_clause") ? base.child(0) : base, depth + 1);
}

// What `for…of` gives at a unit of a string. The second unit of a surrogate pair starts no pass.
Expr code_point(Builder& builder, Node loop, const Expr& text, const Expr& position, Exits exits) {
  const auto is_half = [&](const Expr& at, int64_t first) {
    const Expr unit = make(Op::At, {text, at});
    return is_within(at, text) && (integer(first) <= unit && unit < integer(first + 0x400));
  };
  // Between two languages, and in an invariant that counts the passes, a position must be one of code points.
  if (!builder.sources().is_for_contracts || loop.text().find("_idx") != std::string_view::npos) {
    builder.unsupported_if(is_half(position, 0xD800), "`for…of` over a surrogate pair");
    return character_at(text, position);
  }
  builder.when(is_half(position - integer(1), 0xD800) && is_half(position, 0xDC00), [&] { builder.leave(exits.next); });
  const Expr is_pair = is_half(position, 0xD800) && is_half(position + integer(1), 0xDC00);
  return make(Op::Slice, {text, position, position + pick(is_pair, integer(2), integer(1))});
}

}  // namespace

void Reader::function(Node node, const std::vector<Var>& arguments) {
  entry_ = node;
  arguments_ = static_cast<Var>(arguments.size());
  if (node.is("identifier")) return b_.return_value(name(node));
  if (is_extern(b_, node)) {
    if (!node.field("return_type") || node.has_token("async"))
      unsupported(node, "a function without a body or a plain result type");
    return return_from_extern(b_, node, arguments, annotated_type(b_.sources(), node.field("return_type")));
  }
  const bool has_object = class_of(node) && !arguments.empty();
  if (has_object) b_.bind("this", arguments[0]);
  body(node, {arguments.begin() + has_object, arguments.end()}, [&](const Expr& result) { b_.return_value(result); });
}

void Reader::body(Node function, const std::vector<Var>& arguments, const Give& give) {
  for (const char* word : {"async", "*", "get", "set", "decorator"}) {
    // Without `await`, the promise holds what the body returns.
    const bool is_awaited = word == std::string_view("async") && function == entry_ && b_.sources().is_for_contracts;
    if (function.has_token(word) && !is_awaited) unsupported(function);
  }
  if (function.is("function_expression") && function.field("name")) {
    closures_[b_.declare(function.field("name").text(), function)] = {function};
  }
  const std::vector<Node> parameters = parameters_of(function);
  for (Node parameter : parameters) {
    for (Node each : bound_names(parameter)) b_.declare(each.text(), each);
  }
  for (size_t at = 0; at < parameters.size(); ++at) {
    const Node pattern = parameters[at].field("pattern") ? parameters[at].field("pattern") : parameters[at];
    const Node fallback = parameters[at].field("value");
    if (at < arguments.size() && pattern.is("identifier") && !fallback) {
      b_.bind(pattern.text(), arguments[at]);
    } else {
      destructure(pattern, or_default(at < arguments.size() ? b_.read(arguments[at]) : undefined(), fallback), true);
    }
  }
  const Node inner = function.field("body");
  if (!inner.is("statement_block")) return b_.statement(inner, [&] { give(value(inner)); });
  const Give outer_give = std::exchange(give_, give);
  std::vector<Target> outer_targets = std::exchange(targets_, {});
  b_.statement(inner, [&] {
    for (Node each : inner.descendants()) {
      const bool hoists = each.is("variable_declaration") || each.field("kind").is("var");
      Node owner = each;
      while (hoists && !is_function(owner)) owner = owner.parent();
      if (hoists && owner == function) declare_hoisted(each, function);
    }
    block(inner);
    give(undefined());
  });
  give_ = outer_give;
  targets_ = std::move(outer_targets);
}

void Reader::declare_hoisted(Node node, Node function) {
  std::vector<Node> names = bound_names(node.field("left"));
  for (Node each : node.children()) {
    if (each.is("variable_declarator")) std::ranges::copy(bound_names(each.field("name")), std::back_inserter(names));
  }
  for (Node each : names) {
    const auto is_same = [&](Node other) { return other.text() == each.text(); };
    const auto binds = [&](Node parameter) { return std::ranges::any_of(bound_names(parameter), is_same); };
    if (std::ranges::none_of(parameters_of(function), binds)) b_.declare(each.text(), each);
  }
}

// A name belongs to its whole block, and is not set until its declaration runs.
void Reader::declare_within(const std::vector<Node>& statements) {
  std::vector<std::pair<Var, Node>> functions;
  for (Node each : statements) {
    if (each.is("lexical_declaration")) {
      for (Node declarator : each.children()) {
        for (Node bound : bound_names(declarator.field("name"))) {
          const Var variable = b_.declare(bound.text(), bound);
          if (each.has_token("const")) constants_.insert(variable);
        }
      }
    } else if (each.is("function_declaration") && is_function(each.parent().parent())) {
      functions.emplace_back(b_.declare(each.field("name").text(), each), each);
    } else if (each.field("name") && !each.is_any({"type_alias_declaration", "interface_declaration"})) {
      b_.refuse(each, "a class, enum or function that is declared in a block");
    }
  }
  for (const auto& [variable, node] : functions) {
    constants_.insert(variable);
    closures_[variable] = closure(node);
  }
}

void Reader::block(Node node) {
  b_.scoped([&] {
    declare_within(node.children());
    for (Node each : node.children()) statement(each);
    b_.note(node.tokens().back());
  });
}

void Reader::statement(Node node) {
  if (node) b_.statement(node, [&] { perform(node); });
}

void Reader::perform(Node node) {
  if (node.is("statement_block")) return block(node);
  if (node.is_any({"lexical_declaration", "variable_declaration"})) return declaration(node);
  if (node.is_any({"break_statement", "continue_statement"})) return jump(node);
  if (node.is("switch_statement")) return switch_statement(node);
  if (node.is("throw_statement")) return throw_statement(node);
  if (node.is("try_statement")) return try_statement(node);
  if (node.is("return_statement")) return give_(node.child(0) ? value(node.child(0)) : undefined());
  if (is_loop(node)) return b_.scoped([&] { node.is("for_in_statement") ? for_of(node) : loop(node); });
  if (node.child(0).is("assignment_expression") && is_havoc(node)) {
    destructure(node.child(0).field("left"), any_value({}, node.child(0).field("left")), false);
  } else if (node.is("expression_statement")) {
    value(node.child(0));
  } else if (node.is("if_statement")) {
    b_.when(
        condition(node.field("condition")), [&] { statement(node.field("consequence")); },
        [&] { statement(node.field("alternative").child(0)); });
  } else if (node.is("labeled_statement")) {
    b_.labelled([&](Label end) { pass(node, {end, -1}, [&] { statement(node.field("body")); }); });
  } else if (!node.is_any({"empty_statement", "type_alias_declaration", "interface_declaration"}) &&
             !(node.is("function_declaration") && node.parent().is("statement_block"))) {
    unsupported(node);
  }
}

bool Reader::is_havoc(Node statement) {
  return b_.sources().is_for_contracts && has_directive(statement.comments(), "havoc");
}

// Of the annotated type, else of the type that `like` has.
Expr Reader::any_value(Node annotation, Node like) {
  Type type = annotation ? annotated_type(b_.sources(), annotation) : Type();
  const Node callee = bare(like).field("function");
  const bool edits_text =
      is_among(callee.field("property").text(), {"replace", "replaceAll", "normalize", "padStart", "padEnd"});
  if (!annotation) b_.when(truth(false), [&] { type = value(edits_text ? callee.field("object") : like).type(); });
  if (type.is(Sort::Never) || (!annotation && edits_text && !type.is(Sort::String)))
    unsupported(like, "a `havoc` whose type is not declared");
  return b_.event({"", "havoc"}, {}, type);
}

void Reader::declaration(Node node) {
  for (Node declarator : node.children()) {
    const Node pattern = declarator.field("name"), given = declarator.field("value");
    if (is_function(bare(given)) && node.has_token("const") && pattern.is("identifier")) {
      closures_[local(pattern)] = closure(bare(given));
    } else if (is_alias(declarator)) {
      continue;
    } else if (given) {
      destructure(pattern, is_havoc(node) ? any_value(declarator.field("type"), given) : value(given), true);
    } else if (node.is("lexical_declaration")) {
      destructure(pattern, undefined(), true);
    }
  }
}

void Reader::pass(Node node, Exits exits, const Body& run) {
  targets_.push_back({node, exits});
  b_.statement(node.field("body").tokens().empty() ? node : node.field("body").tokens().front(), run);
  targets_.pop_back();
}

void Reader::loop(Node node) {
  const Node start = clause(node.field("initializer")), test = clause(node.field("condition"));
  const Node step = node.field("increment");
  declare_within({start});
  if (start.is_any({"lexical_declaration", "variable_declaration"})) {
    declaration(start);
  } else if (start) {
    value(start);
  }
  const Yield tested = [&] { return test ? condition(test) : truth(true); };
  const Pass each = [&](Exits exits) { pass(node, exits, [&] { statement(node.field("body")); }); };
  if (node.is("do_statement")) return do_while_loop(b_, each, tested);
  while_loop(b_, tested, each, [&] {
    if (step) value(step);
  });
}

void Reader::for_of(Node node) {
  const Node pattern = node.field("left"), kind = node.field("kind");
  if (!node.field("operator").is("of") || node.has_token("await")) unsupported(node);
  for (Node each : kind && !kind.is("var") ? bound_names(pattern) : std::vector<Node>()) {
    const Var variable = b_.declare(each.text(), each);
    if (kind.is("const")) constants_.insert(variable);
  }
  b_.split(value(node.field("right")), [&](const Expr& items) {
    each_item(b_, node, iterated(items), [&](const Expr& item, const Expr& at, Exits exits) {
      destructure(pattern, items.is(Sort::String) ? code_point(b_, node, items, at, exits) : item,
                  static_cast<bool>(kind));
      pass(node, exits, [&] { statement(node.field("body")); });
    });
    require_unchanged(b_, node, items);
    return undefined();
  });
}

void Reader::switch_statement(Node node) {
  const Expr subject = value(node.field("value"));
  std::vector<Case> cases;
  std::vector<Node> all;
  for (Node each : node.field("body").children()) {
    std::vector<Node> steps = each.children();
    std::erase(steps, each.field("value"));
    all.insert(all.end(), steps.begin(), steps.end());
    Case& made = cases.emplace_back();
    if (each.field("value"))
      made.matches = [&, each] { return strictly_equal(b_, subject, value(each.field("value"))); };
    made.body = [&, steps](Label end) {
      pass(node, {end, -1}, [&] { std::ranges::for_each(steps, [&](Node step) { statement(step); }); });
    };
  }
  b_.scoped([&] {
    declare_within(all);
    fall_through(b_, cases);
  });
}

void Reader::jump(Node node) {
  const Node label = node.field("label");
  const bool breaks = node.is("break_statement");
  for (auto target = targets_.rbegin(); target != targets_.rend(); ++target) {
    const Node named = breaks ? target->node : target->node.parent();
    const bool suits = is_loop(target->node) || (breaks && (label || target->node.is("switch_statement")));
    if (suits && (!label || named.field("label").text() == label.text())) {
      return b_.leave(breaks ? target->exits.end : target->exits.next);
    }
  }
  unsupported(node);
}

void Reader::throw_statement(Node node) {
  const Node thrown = bare(node.child(0)),
             type = thrown.field(thrown.is("new_expression") ? "constructor" : "function");
  if (const auto caught = caught_.find(b_.find(thrown.text()).value_or(-1)); caught != caught_.end()) {
    return b_.raise(caught->second.first, caught->second.second);
  }
  if (b_.find(type.text()) || !is_error_class(b_.sources(), type)) unsupported(node);
  const Arguments given = arguments(thrown);
  if (given.size() > 1 || (!thrown.is("new_expression") && type.text() != "Error")) unsupported(node);
  b_.split(given.empty() ? undefined() : given[0], [&](const Expr& message) {
    b_.raise(b_.text(type.text()), message.type() == kUndefined ? b_.text("") : to_text(b_, message));
    return never();
  });
}

void Reader::try_statement(Node node) {
  const Node handler = node.field("handler"), parameter = handler.field("parameter");
  if (node.field("finalizer")) unsupported(node.field("finalizer"));
  if (parameter && !parameter.is("identifier")) unsupported(handler);
  b_.attempt([&] { statement(node.field("body")); },
             [&](const Expr& type, const Expr& message) {
               b_.scoped([&] {
                 if (parameter) {
                   const Var error = b_.declare(parameter.text(), parameter);
                   constants_.insert(error);
                   caught_[error] = {type, message};
                 }
                 statement(handler.field("body"));
               });
             });
}

}  // namespace understudy::javascript
