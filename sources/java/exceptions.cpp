// Java's exceptions. One is known by its class's simple name and its message, in which null is the empty string.
#include <algorithm>

#include "sources/java/arithmetic.hpp"
#include "sources/java/translator.hpp"

namespace understudy::java {
namespace {

// Each with its superclass.
const std::map<std::string_view, std::string_view>& standard_exceptions() {
  static const std::map<std::string_view, std::string_view> all = {
      {"Exception", ""},
      {"IOException", "Exception"},
      {"RuntimeException", "Exception"},
      {"ArithmeticException", "RuntimeException"},
      {"IllegalArgumentException", "RuntimeException"},
      {"IllegalStateException", "RuntimeException"},
      {"IndexOutOfBoundsException", "RuntimeException"},
      {"NegativeArraySizeException", "RuntimeException"},
      {"NoSuchElementException", "RuntimeException"},
      {"NullPointerException", "RuntimeException"},
      {"UnsupportedOperationException", "RuntimeException"},
      {"NumberFormatException", "IllegalArgumentException"},
      {"ArrayIndexOutOfBoundsException", "IndexOutOfBoundsException"},
      {"StringIndexOutOfBoundsException", "IndexOutOfBoundsException"},
      {"AssertionError", ""}};
  return all;
}

// The call of `super` in a constructor that otherwise only keeps its parameters.
Node super_call_in(Node owner) {
  const std::vector<Node> constructors = members_of(owner, "constructor_declaration");
  const auto is_initialised = [](Node field) { return bool(field.field("value")); };
  const std::vector<Node> statements =
      constructors.size() == 1 ? constructors[0].field("body").children() : std::vector<Node>();
  if (statements.empty() || !statements[0].field("constructor").is("super") ||
      !std::all_of(statements.begin() + 1, statements.end(), only_keeps) || !methods_of(owner, "getMessage").empty() ||
      !members_of(owner, "block").empty() || std::ranges::any_of(instance_fields(owner), is_initialised)) {
    unsupported(owner.field("name"), "making this exception");
  }
  return statements[0];
}

}  // namespace

// The class and its superclasses; none if it is no exception that is known.
std::vector<std::string_view> Translator::ancestry(std::string_view name, Node from) {
  std::vector<std::string_view> all;
  for (Node own = classes_.find(name, from); own; own = classes_.find(name, from)) {
    if (standard_exceptions().contains(name_of(own)) || std::ranges::count(all, name_of(own))) return {};
    all.push_back(name_of(own));
    from = own.field("superclass").child(0);
    if (!from) return {};
    name = from.text();
  }
  name = classes_.library_name(name, from);
  if (!standard_exceptions().contains(name)) return {};
  for (; !name.empty(); name = standard_exceptions().at(name)) all.push_back(name);
  return all;
}

Expr Translator::new_exception(Node node) {
  const std::vector<std::string_view> classes = ancestry(node.field("type").text(), node);
  if (classes.empty()) return {};
  Arguments given = arguments_of(node, false);
  if (const Node own = classes_.find(node.field("type").text(), node)) {
    if (!standard_exceptions().contains(classes.at(1))) unsupported(node);
    const Node call = super_call_in(own);
    const std::vector<Node> parameters = parameters_of(call.parent().parent());
    if (parameters.size() != given.size()) unsupported(node);
    builder_.scoped([&] {
      // The constructor must not see the names of the method that throws.
      for (const Node name : call.descendants()) builder_.unbind(name.text());
      for (size_t at = 0; at < given.size(); ++at) {
        const Type type = classes_.declared_type(parameters[at]);
        builder_.assign(builder_.declare(name_of(parameters[at]), node, type), converted(builder_, given[at], type));
      }
      given = arguments_of(call, false);
    });
  }
  const bool is_assertion = classes.back() == "AssertionError";
  const bool has_cause = given.size() == 2 && present(given[1].type()) == exception_type() && !is_assertion;
  if (given.size() > 1 + size_t{has_cause} || (!given.empty() && !is_text(given[0].type()))) unsupported(node);
  const Yield none = [&] { return builder_.text(is_assertion && !given.empty() ? "null" : ""); };
  const Expr message =
      given.empty() ? none() : builder_.choose(is_null(given[0]), none, [&] { return present(given[0]); });
  return make(Op::MakeRecord, exception_type(), {builder_.text(classes[0]), message});
}

void Translator::throw_it(const Expr& exception) {
  if (present(exception.type()) != exception_type()) unsupported({}, "throwing " + describe(exception.type()));
  const Expr thrown = dereferenced(builder_, exception);
  builder_.raise(field(thrown, "type"), field(thrown, "message"));
}

void Translator::try_it(Node node) {
  const Body tried = [&] {
    builder_.labelled([&](Label end) {
      builder_.attempt([&] { statement(node.field("body")); },
                       [&](const Expr& type, const Expr& message) {
                         for (const Node clause : node.children()) {
                           if (clause.is("catch_clause")) catch_it(clause, type, message, end);
                         }
                         builder_.raise(type, message);
                       });
    });
  };
  const Node last = node.children().back();
  if (!last.is("finally_clause")) return tried();
  for (const Node part : node.descendants()) {
    if (part.is_any({"return_statement", "break_statement", "continue_statement", "yield_statement"})) {
      unsupported(part, "a jump within a `try` that has a `finally`");
    }
  }
  builder_.attempt(tried, [&](const Expr& type, const Expr& message) {
    statement(last.child(0));
    builder_.raise(type, message);
  });
  statement(last.child(0));
}

void Translator::catch_it(Node node, const Expr& type, const Expr& message, Label end) {
  const Node parameter = node.child(0);
  std::vector<std::string_view> caught;
  for (const Node each : parameter.child(parameter.child(0).is("modifiers")).children()) {
    const std::vector<std::string_view> classes = ancestry(each.text(), each);
    if (classes.empty()) unsupported(each, "catching `" + std::string(each.text()) + "`");
    caught.push_back(classes[0]);
  }
  Expr matches = truth(false), is_known = truth(false);
  const auto consider = [&](const std::vector<std::string_view>& classes) {
    if (classes.empty()) return;
    const Expr same = equal(type, builder_.text(classes[0]));
    is_known = is_known || same;
    if (std::ranges::find_first_of(classes, caught) != classes.end()) matches = matches || same;
  };
  for (const auto& each : standard_exceptions()) consider(ancestry(each.first, node));
  for (const Node own : root_of(node).descendants()) {
    if (own.is("class_declaration")) consider(ancestry(name_of(own), own));
  }
  builder_.unsupported_if(!is_known, "catching an exception whose class is in another file");
  builder_.when(matches, [&] {
    builder_.scoped([&] {
      const Var variable = builder_.declare(name_of(parameter), parameter, exception_type());
      builder_.assign(variable, make(Op::MakeRecord, exception_type(), {type, message}));
      statement(node.field("body"));
    });
    builder_.leave(end);
  });
}

}  // namespace understudy::java
