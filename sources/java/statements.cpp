// A Java method's entry and end, and the statements that C does not share.
#include <algorithm>

#include "bundles/text.hpp"
#include "sources/ir/externs.hpp"
#include "sources/java/arithmetic.hpp"
#include "sources/java/translator.hpp"

namespace understudy::java {
namespace {

// Java reads Unicode escapes before anything else, so one can end a comment or a literal.
bool hides_syntax(std::string_view source) {
  for (size_t at = source.find("\\u"); at != std::string::npos; at = source.find("\\u", at + 1)) {
    const std::string digits = lower_case(source.substr(at + 2, 4));
    if (digits.starts_with('u') || is_among(digits, {"000a", "000d", "0022", "0027", "002a", "002f", "005c"}))
      return true;
  }
  return false;
}

// Whether the expression is all that follows an arrow of this `switch`.
bool is_rule_of(Node expression, Node owner) {
  const Node rule = expression.parent().parent();
  return expression.parent().is("expression_statement") && rule.is("switch_rule") && rule.parent().parent() == owner;
}

}  // namespace

void Translator::translate(const std::vector<Var>& arguments) {
  const Node root = root_of(method_);
  if (root.has_error()) unsupported(root, "code that does not parse");
  if (hides_syntax(root.text())) unsupported(root, "a Unicode escape that stands for punctuation");
  if (method_.is("identifier")) return builder_.return_value(named(method_));
  if (is_extern(builder_, method_) && method_.is("method_declaration"))
    return return_from_extern(builder_, method_, arguments, classes_.declared_type(method_));
  const std::vector<Node> parameters = parameters_of(method_);
  if (arguments.size() < parameters.size() || !method_.field("body")) unsupported(method_);
  for (size_t at = 0; at < parameters.size(); ++at) {
    const Type type = classes_.declared_type(parameters[at]);
    if (is_reference(type)) {
      builder_.assume("an object or array argument is of just its declared class, and shares nothing with another");
      builder_.bind(name_of(parameters[at]), arguments[at]);
    } else {
      const Expr given = converted(builder_, builder_.read(arguments[at]), type);
      builder_.assign(builder_.declare(name_of(parameters[at]), parameters[at], type), given);
    }
  }
  const bool constructs = !method_.is("method_declaration");
  const Type result = constructs ? null_type() : classes_.declared_type(method_);
  if (constructs) {
    start_object();
  } else if (arguments.size() > parameters.size()) {
    classes_.instance_type(enclosing_class(method_));
    self_ = arguments.back();
  } else if (!is_static(method_)) {
    builder_.assume("an instance method is called on a new object");
  }
  return_ = [&](Node given) {
    constructs ? finish_object() : builder_.return_value(given ? value_as(given, result) : null());
  };
  statement(method_.field("body"));
  if (result.is(Sort::Null)) return_({});
}

Expr Translator::condition(Node expression) { return unboxed(builder_, value(expression)); }

void Translator::effect(Node expression) {
  if (is_rule_of(expression, giving_)) return yield_(expression);
  if (expression.is("switch_expression")) return switch_on(expression);
  if (!buffer_in(expression)) value(expression);
}

void Translator::own_statement(Node node) {
  if (node.is("local_variable_declaration")) {
    for (const Node declarator : fields_of(node, "declarator")) declare(declarator);
  } else if (node.is("return_statement")) {
    return_(node.child(0));
  } else if (node.is("yield_statement") && yield_) {
    yield_(node.child(0));
  } else if (node.is("switch_expression")) {
    switch_on(node);
  } else if (node.is("enhanced_for_statement")) {
    builder_.scoped([&] { for_each(node); });
  } else if (node.is("labeled_statement")) {
    const Node body = node.child(1);
    builder_.labelled([&](Label end) { within(body, end, {}, [&] { statement(body); }); });
  } else if (node.is("throw_statement")) {
    throw_it(value(node.child(0)));
  } else if (node.is("try_statement")) {
    try_it(node);
  } else if (node.is("assert_statement")) {
    builder_.assume("Java's assertions are off, as they are by default");
  } else {
    unsupported(node);
  }
}

void Translator::declare(Node declarator) {
  const Node initialiser = declarator.field("value");
  const bool is_inferred = declarator.parent().field("type").text() == "var";
  const Expr inferred = is_inferred ? value(initialiser) : Expr();
  const Type type = !is_inferred                    ? classes_.declared_type(declarator)
                    : is_primitive(inferred.type()) ? inferred.type()
                                                    : nullable(present(inferred.type()));
  const Var variable = builder_.declare(name_of(declarator), declarator, type);
  if (!initialiser) return;
  builder_.assign(variable, is_inferred ? inferred : value_as(initialiser, type));
  if (initialiser.is("object_creation_expression") && !assigns(method_, name_of(declarator))) growing_.insert(variable);
}

void Translator::for_each(Node node) {
  const Node source = node.field("value");
  const bool is_chars = name_of(source) == "toCharArray" && source.is("method_invocation");
  const Expr sequence = dereferenced(builder_, value(is_chars ? source.field("object") : source));
  if (is_chars ? !is_text(sequence.type()) : !sequence.is(Sort::List)) unsupported(source);
  count_loop(builder_, node, integer(0), length(sequence), 1, [&](const Expr& position, Exits exits) {
    Expr each = make(Op::At, {sequence, position});
    if (is_chars) each = wrap(each, char_type());
    const Type type = node.field("type").text() == "var" ? each.type() : classes_.declared_type(node);
    builder_.assign(builder_.declare(name_of(node), node, type), converted(builder_, each, type));
    within(node, exits.end, exits.next, [&] { statement(node.field("body")); });
  });
  require_unchanged(builder_, node, sequence);
}

Yield Translator::matcher(const Expr& subject, const std::vector<Node>& labels) {
  Expr matches;
  bool is_default = false;
  for (const Node label : labels) {
    if (label.has_token("null_literal")) unsupported(label);
    is_default |= label.has_token("default");
    for (const Node wanted : label.children()) {
      const bool is_constant = is_enum(subject.type()) && wanted.is("identifier");
      const Expr same =
          equal(subject, is_constant ? constant(subject.type(), wanted.text()) : value_as(wanted, subject.type()));
      matches = matches ? matches || same : same;
    }
  }
  return is_default ? Yield() : [=] { return matches; };
}

void Translator::switch_on(Node node) {
  const Expr given = value(node.field("condition"));
  if (node.field("body").text().find("case null") != std::string::npos) unsupported(node, "`case null`");
  const Expr subject = dereferenced(builder_, given);
  std::vector<Section> all;
  for (const Node part : node.field("body").children()) {
    std::vector<Node> labels, statements;
    for (const Node each : part.children()) (each.is("switch_label") ? labels : statements).push_back(each);
    all.push_back({matcher(subject, labels), statements, part.is("switch_rule")});
  }
  sections(node, all);
}

Expr Translator::switch_value(Node node) {
  std::vector<Type> types;
  const Expr result = builder_.inlined([&](const Give& give) {
    const Setting<Send> yielding(yield_, [&](Node given) {
      const Expr each = value(given);
      yielded_.insert(given.begin());
      types.push_back(each.type());
      give(each);
    });
    const Setting<Node> giving(giving_, node);
    switch_on(node);
    unsupported(node, "a `switch` that gives no value");
  });
  // Its type depends on every result, so each must be translated.
  const auto is_missing = [&](Node part) {
    return (part.parent().is("yield_statement") || is_rule_of(part, node)) && !yielded_.contains(part.begin());
  };
  if (types.empty() || std::ranges::any_of(node.descendants(), is_missing)) {
    unsupported(node, "a `switch` with a result that is not translated");
  }
  // Where it is assigned, each result is converted by itself. For these types, that comes to the same.
  const auto is_wide = [](const Type& type) { return type == int_type(32) || (type.is_number() && type.bits == 64); };
  Type type = types[0];
  for (const Type& each : types) {
    if (is_wide(each) && is_wide(type)) {
      type = balanced(type, each);
    } else if (each != type && (is_primitive(present(each)) || is_primitive(present(type)))) {
      unsupported(node, "a `switch` whose results have different types");
    }
  }
  return is_primitive(type) ? unified(result, type) : result;
}

}  // namespace understudy::java
