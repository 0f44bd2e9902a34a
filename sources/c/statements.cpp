// A C function's entry and end, and the statements that Java does not share.
#include <algorithm>

#include "sources/c/arithmetic.hpp"
#include "sources/c/sequencing.hpp"
#include "sources/c/translator.hpp"

namespace understudy::c_source {
namespace {

std::vector<Node> calls_to(const Declaration& function) {
  std::vector<Node> calls = root_of(function.owner).descendants();
  std::erase_if(calls, [&](Node node) {
    return !node.is("call_expression") || unbracketed(node.field("function")).text() != function.name.text();
  });
  return calls;
}

bool may_be_discarded(Node expression) {
  const Node whole = with_brackets(expression), user = whole.parent();
  if (user.is("conditional_expression") && whole.role() != "condition") return may_be_discarded(user);
  return user.is_any({"expression_statement", "comma_expression", "for_statement"}) ||
         (user.is("cast_expression") && user.field("type").text() == "void");
}

// No C string holds a NUL, though a string of the form may.
void exclude_nuls(Builder& builder, const Expr& argument) {
  for (const std::string& name : argument.type().fields) exclude_nuls(builder, field(argument, name));
  if (!present(argument.type()).is(Sort::String)) return;
  builder.when(is_null(argument), {}, [&] {
    builder.undefined_if(make(Op::Contains, {present(argument), builder.text(std::string(1, '\0'))}),
                         "a string that holds a NUL");
  });
}

}  // namespace

Translator::Translator(Builder& builder, Node function)
    : Control(builder),
      unit_(builder.sources().index_of<Unit>(root_of(function))),
      function_(declaration_in(function.is("identifier") ? function : function.field("declarator"))) {}

void Translator::translate(const std::vector<Var>& arguments) {
  for (const Node part : root_of(function_.owner).children()) {
    if (part.text().find(kPragma.substr(0, kPragma.size() - 1)) != std::string::npos) unsupported(part, "a `#pragma`");
    if (part.has_error() && !part.is("function_definition")) unsupported(part, "code that does not parse");
  }
  builder_.assume("C has this platform's type sizes and IEEE arithmetic, and is compiled by `cc` with no options");
  if (!function_.signature()) return builder_.return_value(value_of(named(function_.name)));
  unit_.type_of(function_);
  const std::vector<Declaration> parameters = unit_.parameters(function_);
  if (arguments.size() < parameters.size()) unsupported(function_.name, "a call with too few arguments");
  size_t next_offset = parameters.size();
  for (size_t at = 0; at < parameters.size(); ++at) {
    const Declared type = unit_.type_of(parameters[at]);
    if (arguments.size() == parameters.size()) exclude_nuls(builder_, builder_.read(arguments[at]));
    if (type.is(Declared::Form::Pointer)) {
      const bool has_offset = next_offset < arguments.size();
      receive_pointer(parameters[at], type, arguments[at],
                      has_offset ? std::optional(arguments[next_offset++]) : std::nullopt);
    } else {
      declare_object(parameters[at], type,
                     [&] { return converted(builder_, copied(builder_.read(arguments[at])), type.type()); });
    }
  }
  statement(function_.owner.field("body"));
  if (changes_strings_ && relates_strings_) {
    builder_.refuse(function_.name, "comparing pointers that may lie in different strings");
  }
  builder_.statement(function_.owner.field("body").tokens().back(), [&] { fall_off_end(); });
}

void Translator::fall_off_end() {
  if (unit_.type_of(function_).is(Declared::Form::Void)) return builder_.return_value(null());
  if (function_.name.text() == "main") return builder_.return_value(int32(0));
  // That is no fault in a call whose result is not used.
  if (std::ranges::none_of(calls_to(function_), may_be_discarded)) {
    builder_.undefined_if(truth(true), "reaching the end of a function without a result");
  }
}

Expr Translator::condition(Node expression) {
  require_sequenced(unit_, function_.owner, expression);
  return test(expression);
}

void Translator::effect(Node expression) {
  require_sequenced(unit_, function_.owner, expression);
  discard(expression);
}

void Translator::discard(Node node) {
  const std::string_view callee = node.field("function").text();
  if (node.is_any({"parenthesized_expression", "extension_expression", "comma_expression"})) {
    for (const Node part : node.children()) discard(part);
  } else if (node.is("cast_expression") && node.field("type").text() == "void") {
    discard(node.field("value"));
  } else if (node.is("compound_statement")) {
    // Its order among other operands is not checked, so it is translated only as `assert` uses it.
    if (node.text().find("__assert_fail") == std::string::npos) unsupported(node);
    statement(node);
  } else if (node.is("conditional_expression") && node.field("consequence")) {
    builder_.when(
        test(node.field("condition")), [&] { discard(node.field("consequence")); },
        [&] { discard(node.field("alternative")); });
  } else if (prints(callee) && !unit_.function(callee).name) {
    print(node, callee);
  } else if (!node.is("sizeof_expression") && !(node.is("identifier") && builder_.find(node.text()))) {
    operand(node);
  }
}

void Translator::block(Node node) {
  // A `goto` to a later statement of this block leaves what comes before that statement.
  const std::vector<Node> all = node.children();
  const std::function<void(size_t)> up_to = [&](size_t end) {
    size_t start = end;
    while (start > 0 && !all[--start].is("labeled_statement")) {
    }
    if (start > 0) {
      const std::string_view name = all[start].field("label").text();
      builder_.labelled([&](Label label) {
        labels_ahead_[name] = label;
        up_to(start);
      });
      labels_ahead_.erase(name);
    }
    for (size_t at = start; at < end; ++at) {
      statement(all[at]);
      if (all[at].is("declaration") && end < all.size() && jumps_ > 0) {
        builder_.refuse(all[at], "a declaration that a `goto` may pass");
      }
    }
  };
  up_to(all.size());
}

void Translator::own_statement(Node node) {
  if (node.is("declaration")) {
    for (const Node declarator : fields_of(node, "declarator")) declare(declaration_in(declarator));
  } else if (node.is("return_statement")) {
    return_from(node);
  } else if (node.is("switch_statement")) {
    switch_on(node);
  } else if (node.is("labeled_statement")) {
    statement(node.child(1));
  } else if (node.is("goto_statement") && labels_ahead_.contains(node.field("label").text())) {
    ++jumps_;
    builder_.leave(labels_ahead_.at(node.field("label").text()));
  } else if (!node.is_any({"type_definition", "struct_specifier", "enum_specifier"})) {
    unsupported(node);
  }
}

void Translator::return_from(Node node) {
  const Declared type = unit_.type_of(function_);
  const Node result = node.child(0);
  if (type.is(Declared::Form::Void)) {
    if (result) effect(result);
    return builder_.return_value(null());
  }
  if (!result) unsupported(node);
  require_sequenced(unit_, function_.owner, result);
  const Operand given = operand(result);
  // A caller could look before the place that is returned.
  const bool is_rest = !bool(given.value) && given.pointer.offset && type.is_text() && calls_to(function_).empty();
  builder_.return_value(converted(builder_, is_rest ? rest_of(given.pointer) : value_of(given), type.type()));
}

void Translator::switch_on(Node node) {
  const Node body = node.field("body");
  for (const Node label : body.descendants()) {
    Node owner = label.is("case_statement") ? label : Node();
    while (owner && !owner.is("switch_statement")) owner = owner.parent();
    if (owner == node && label.parent() != body) unsupported(label, "a `case` within another statement");
  }
  require_sequenced(unit_, function_.owner, node.field("condition"));
  const Expr subject = unary(builder_, "+", value(node.field("condition")));
  std::vector<Section> all;
  for (const Node part : body.children()) {
    if (!part.is("case_statement")) unsupported(part);
    const Node label = part.field("value");
    Section& section = all.emplace_back(Section{.statements = fields_of(part, "")});
    if (!label) continue;
    // A label is a constant, so one that is not translated cannot be passed over.
    const Expr wanted = converted(builder_, value(label), subject.type());
    section.matches = [=] { return equal(subject, wanted); };
  }
  sections(node, all);
}

}  // namespace understudy::c_source
