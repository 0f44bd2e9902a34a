// Lists, StringBuilder and streams. A stream is one loop, in which each item goes through all the stages in turn.
#include <algorithm>

#include "sources/java/arithmetic.hpp"
#include "sources/java/strings.hpp"
#include "sources/java/translator.hpp"

namespace understudy::java {
namespace {

Node argument(Node call, size_t at = 0) { return call.field("arguments").child(at); }

// What a stage makes of the items, if its name tells.
std::optional<Type> made_by(std::string_view stage) {
  if (stage == "mapToInt") return int_type(32);
  if (stage == "mapToLong" || stage == "asLongStream") return int_type(64);
  return stage == "mapToDouble" ? std::optional(float_type()) : std::nullopt;
}

bool is_stage(Node call) {
  return call.is("method_invocation") && (is_among(name_of(call), {"filter", "map"}) || made_by(name_of(call)));
}

}  // namespace

Expr Translator::list_method(Node node, const Expr& list, const Arguments& arguments) {
  const std::string_view name = name_of(node);
  if (arguments.empty() && name == "size") return wrap(length(list), int_type(32));
  if (arguments.empty() && name == "isEmpty") return equal(length(list), integer(0));
  if (arguments.size() != 1) return {};
  if (name == "get") {
    const Expr position = converted(builder_, arguments[0], int_type(32));
    builder_.unsupported_if(!is_within(position, list), "the error of a List for a position that it lacks");
    return make(Op::At, {list, position});
  }
  if (name == "contains") {
    builder_.unsupported_if(is_null(arguments[0]), "asking a List whether it holds null");
    const PerItem is_it = [&](const Expr& each, const Expr&) { return equals(arguments[0], each); };
    return first_position(builder_, node, list, is_it) >= integer(0);
  }
  const std::optional<Var> variable = builder_.find(node.field("object").text());
  if (name != "add" || !variable || !growing_.contains(*variable)) return {};
  builder_.change(*variable, appended(list, converted(builder_, arguments[0], list.type().item())));
  return truth(true);
}

// The variable whose StringBuilder an expression is, after any calls to `append` in it have been made.
std::optional<Var> Translator::buffer_in(Node node) {
  if (node.is("identifier")) {
    const std::optional<Var> found = builder_.find(node.text());
    return found && present(builder_.type_of(*found)) == buffer_type() ? found : std::nullopt;
  }
  if (!node.is("method_invocation") || name_of(node) != "append") return std::nullopt;
  const std::optional<Var> variable = buffer_in(node.field("object"));
  if (!variable) return variable;
  const auto reassigns = [&](Node part) { return is_assigned(part) && builder_.find(part.text()) == variable; };
  if (argument(node, 1) || std::ranges::any_of(node.descendants(), reassigns)) unsupported(node);
  const Expr added = as_text(builder_, classes_, value(argument(node)));
  const Expr before = field(dereferenced(builder_, builder_.read(*variable)), "text");
  builder_.change(*variable, make(Op::MakeRecord, buffer_type(), {make(Op::Concat, {before, added})}));
  return variable;
}

// A lambda or a method reference. Without `result`, its value is boxed.
Expr Translator::applied(Node function, const Arguments& arguments, const std::optional<Type>& result) {
  const auto finished = [&](const Expr& given) {
    return converted(builder_, given, result.value_or(nullable(present(given.type()))));
  };
  if (function.is("method_reference") && function.children().size() == 2 && !names_value(function.child(0))) {
    const std::string_view owner = function.child(0).text(), name = function.child(1).text();
    if (const std::vector<Node> own = methods_of(classes_.find(owner, function), name); !own.empty()) {
      const Node method = overload(function, own, arguments);
      if (!is_static(method)) unsupported(function);
      return finished(call_with(method, arguments, {}));
    }
    Arguments plain;
    for (const Expr& each : arguments) plain.push_back(unboxed(builder_, each));
    const std::string_view known = classes_.library_name(owner, function);
    if (known == "Integer" && name == "intValue") return finished(plain.at(0));
    const Expr found = numeric_method(builder_, known, name, plain);
    if (!bool(found)) unsupported(function);
    return finished(found);
  }
  const Node parameters = function.field("parameters"), body = function.field("body");
  const std::vector<Node> names = parameters.is("identifier") ? std::vector{parameters} : parameters.children();
  if (!function.is("lambda_expression") || names.size() != arguments.size() || (body.is("block") && !result)) {
    unsupported(function);
  }
  Expr found;
  builder_.scoped([&] {
    for (size_t at = 0; at < names.size(); ++at) {
      const std::string_view name = names[at].is("identifier") ? names[at].text() : name_of(names[at]);
      builder_.assign(builder_.declare(name, names[at], arguments[at].type()), arguments[at]);
    }
    if (!body.is("block")) {
      found = finished(value(body));
      return;
    }
    found = builder_.inlined([&](const Give& give) {
      const Setting<Send> returning(return_, [&](Node given) { give(finished(value(given))); });
      statement(body);
    });
  });
  return result ? typed(found, *result) : found;
}

// Nothing if it starts no stream.
std::optional<Translator::Stream> Translator::stream_from(Node source) {
  const Node object = source.field("object");
  if (!source.is("method_invocation") || !object) return std::nullopt;
  const std::string_view name = name_of(source);
  const std::string_view owner = names_value(object) ? "" : classes_.library_name(object.text(), source);
  if (is_among(owner, {"IntStream", "LongStream"}) && is_among(name, {"range", "rangeClosed"})) {
    const Type type = int_type(owner == "IntStream" ? 32 : 64);
    const Expr from = value_as(argument(source), type);
    const Expr to = value_as(argument(source, 1), type);
    return Stream{type, from, name == "range" ? to : to + integer(1)};
  }
  const bool of_array = owner == "Arrays" && name == "stream" && !argument(source, 1);
  if (!of_array && !(names_value(object) && is_among(name, {"stream", "chars"}))) return std::nullopt;
  const Expr items = dereferenced(builder_, value(of_array ? argument(source) : object));
  if (name == "chars" ? !is_text(items.type()) : !items.is(Sort::List)) unsupported(source);
  return Stream{name == "chars" ? int_type(32) : items.type().item(), integer(0), length(items), items};
}

Expr Translator::stream_result(Node node) {
  const bool has_default = name_of(node) == "orElse" && is_among(name_of(node.field("object")), {"min", "max"});
  const Node last = has_default ? node.field("object") : node;
  const std::string_view end = name_of(last);
  if (!has_default && !is_among(end, {"sum", "count", "reduce", "anyMatch", "allMatch", "noneMatch", "toArray"}))
    return {};
  std::vector<Node> stages;
  Node source = last.field("object");
  for (; is_stage(source); source = source.field("object")) stages.insert(stages.begin(), source);
  const std::optional<Stream> stream = stream_from(source);
  if (!stream) return {};
  std::optional<Type> type = is_primitive(stream->item) ? std::optional(stream->item) : std::nullopt;
  for (const Node stage : stages) type = made_by(name_of(stage)) ? made_by(name_of(stage)) : type;
  const auto filters = [](Node stage) { return name_of(stage) == "filter"; };
  const bool searches = end.ends_with("Match"), is_whole = type && type->is(Sort::Int);
  // A sum of doubles is compensated, and `count` may skip the stages if none of them filters.
  if (((end == "sum" || has_default) && !is_whole) || (end == "toArray" && !type) ||
      (end == "reduce" && (!argument(last, 1) || argument(last, 2))) ||
      (end == "count" && !stages.empty() && std::ranges::none_of(stages, filters))) {
    unsupported(node);
  }
  const Type item = type.value_or(Type());
  Expr start = searches          ? truth(end != "anyMatch")
               : end == "count"  ? zero(int_type(64))
               : end == "sum"    ? zero(item)
               : has_default     ? typed(null(), nullable(item))
               : end == "reduce" ? value(argument(last))
                                 : list_of({}, zero(item));
  if (end == "reduce") start = converted(builder_, start, type.value_or(nullable(present(start.type()))));
  const Var result = builder_.hidden("(result)", node, start.type());
  builder_.assign(result, start);
  count_loop(builder_, node, stream->from, stream->to, 1, [&](const Expr& position, Exits exits) {
    Expr each = stream->items ? make(Op::At, {stream->items, position}) : position;
    if (stream->item.is(Sort::Int)) each = as_number(each, stream->item);
    for (const Node stage : stages) each = through(stage, each, exits.next);
    if (!searches) return builder_.assign(result, accumulated(last, builder_.read(result), each));
    builder_.when(equal(applied(argument(last), {each}, bool_type()), truth(end != "allMatch")), [&] {
      builder_.assign(result, !start);
      builder_.leave(exits.end);
    });
  });
  if (stream->items) require_unchanged(builder_, node, stream->items);
  Expr found = builder_.read(result);
  if (!has_default) return end == "toArray" ? copied(found) : found;
  const Expr otherwise = value_as(argument(node), item);
  return builder_.choose(
      is_null(found), [&] { return Expr(otherwise); }, [&] { return present(found); });
}

Expr Translator::through(Node stage, const Expr& item, Label next) {
  if (name_of(stage) == "filter") {
    builder_.when(applied(argument(stage), {item}, bool_type()), {}, [&] { builder_.leave(next); });
    return item;
  }
  std::optional<Type> type = made_by(name_of(stage));
  if (!type && is_primitive(item.type())) type = item.type();
  return argument(stage) ? applied(argument(stage), {item}, type) : as_number(item, int_type(64));
}

Expr Translator::accumulated(Node end, const Expr& so_far, const Expr& item) {
  const std::string_view name = name_of(end);
  if (name == "sum" || name == "count") return binary(builder_, "+", so_far, name == "sum" ? item : int32(1));
  if (name == "toArray") return appended(so_far, item);
  if (name == "reduce") return applied(argument(end, 1), {so_far, item}, so_far.type());
  return builder_.split(so_far, [&](const Expr& best) {
    return best.is(Sort::Null) ? item : name == "min" ? lesser(best, item) : greater(best, item);
  });
}

}  // namespace understudy::java
