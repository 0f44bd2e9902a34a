// Which method a Ruby call means, and how a block runs.
#include <algorithm>

#include "sources/lexicon.hpp"
#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

// A call of one of these computes something, so it is no event.
bool is_standard(std::string_view name) {
  return is_among(name.substr(0, name.find("::", 2)),
                  {"Array",        "Base64",   "BigDecimal", "CGI",     "CSV",        "Class",  "Comparable", "Complex",
                   "Date",         "DateTime", "Digest",     "ENV",     "Enumerator", "ERB",    "Float",      "Hash",
                   "Integer",      "JSON",     "Kernel",     "Marshal", "Math",       "Matrix", "Object",     "OpenSSL",
                   "OpenStruct",   "Prime",    "Proc",       "Process", "Random",     "Range",  "Rational",   "Regexp",
                   "SecureRandom", "Set",      "Shellwords", "String",  "StringIO",   "Struct", "Symbol",     "Thread",
                   "Time",         "URI",      "YAML",       "Zlib"});
}

}  // namespace

Call::Call(Node call)
    : node(call),
      name((call.is("identifier") ? call : call.field("method")).text()),
      arguments(call.field("arguments").children()),
      block(call.field("block")) {
  if (arguments.empty() || !arguments.back().is("block_argument")) return;
  block = arguments.back().child(0);
  if (!block.is("simple_symbol")) unsupported(arguments.back());
  arguments.pop_back();
}

void Call::expect(size_t least, size_t most, bool with_block) const {
  if (arguments.size() < least || arguments.size() > most || bool(block) != with_block) unsupported(node);
}

Expr Reader::yield(const Call& call, const std::vector<Expr>& given) {
  const Node block = call.block;
  if (block.is("simple_symbol")) {
    const std::string name(block.text().substr(1));
    if (given.size() == 2) return binary(b_, block, name, given[0], given[1]);
    return b_.split(given.at(0), [&](const Expr& each) { return send(each, Call(block, name)); });
  }
  const Node list = block.field("parameters");
  if (list.field("locals") || (list.has_token(",") && !list.child(1))) unsupported(list);
  for (const Node name : list.descendants()) {
    if (!name.is_any({"block_parameters", "destructured_parameter", "identifier"})) unsupported(name);
    if (name.is("identifier")) locals_.add(block, name.text(), b_.hidden(name.text(), name));
    const auto is_twin = [&](Node other) { return other != name && other.text() == name.text(); };
    if (name.is("identifier") && std::ranges::any_of(list.descendants(), is_twin) &&
        std::ranges::any_of(block.field("body").descendants(), is_twin))
      unsupported(list);
  }
  std::vector<Node> formals = list.children();
  for (const Node name : list ? std::vector<Node>() : block.descendants()) {
    if (!name.is("identifier") || name.text().size() != 2 || name.text()[0] != '_' || !std::isdigit(name.text()[1]) ||
        enclosing(name, {"block", "do_block"}) != block)
      continue;
    // Only `_1` alone takes all that it is given.
    if (name.text() != "_1" || given.size() != 1) unsupported(name);
    if (!formals.empty()) continue;
    locals_.add(block, name.text(), b_.hidden(name.text(), name));
    formals = {name};
  }
  if (given.size() == 1 && formals.size() > 1) {
    spread(formals, given[0]);
  } else {
    for (size_t at = 0; at < formals.size(); ++at) {
      const Expr each = at < given.size() ? given[at] : null();
      if (is_internal(each, "pair") && formals[at].is("identifier")) unsupported(list);
      assign(formals[at], each);
    }
  }
  declare_locals(block);
  return b_.inlined([&](const auto& give) {
    const Setting<Jumps> within(jumps_, {jumps_.returns, call.breaks, give});
    give(block.field("body") ? value(block.field("body")) : null());
  });
}

Expr Reader::call_function(const Declared& function, const Call& call) {
  call.expect(0, SIZE_MAX);
  const std::vector<Node> formals = formals_of(function.node);
  std::vector<Expr> given(formals.size());
  size_t next = 0;
  for (const Node argument : call.arguments) {
    const auto is_named = [&](Node formal) {
      return formal.is("keyword_parameter") && argument.has_token(":") &&
             formal_name(formal) == argument.field("key").text();
    };
    const size_t at = argument.is("pair") ? std::ranges::find_if(formals, is_named) - formals.begin() : next++;
    if (at >= formals.size() || given[at] || argument.is("pair") != formals[at].is("keyword_parameter"))
      unsupported(call.node);
    given[at] = value(!argument.is("pair") ? argument : argument.field(argument.field("value") ? "value" : "key"));
    if (is_table(given[at]) && formals.back().is("keyword_parameter")) unsupported(argument);
  }
  for (Expr& each : given) each = each ? each : internal("default", {});
  if (function.is == Declared::Is::Method) given.insert(given.begin(), object(call.node));
  return b_.call({function.name, function.node}, given);
}

// Nothing unless the object's class has such a method.
std::optional<Expr> Reader::call_own(const Call& call) {
  const std::string owner = owner_of(call.node);
  const auto reads_it = [&](Node statement) {
    return is_among(statement.field("method").text(), {"attr_reader", "attr_accessor"}) &&
           std::ranges::count(statement.field("arguments").children(), ":" + call.name, &Node::text) > 0;
  };
  const bool is_attribute = std::ranges::any_of(enclosing(call.node, {"class"}).field("body").children(), reads_it);
  const std::optional<Declared> method = method_of(sources_, owner, call.name);
  if (method && !is_attribute) return call_function(*method, call);
  if (method || function_of(sources_, owner, call.name)) unsupported(call.node);
  return is_attribute ? std::optional((call.expect(0, 0), field(object(call.node), call.name))) : std::nullopt;
}

Expr Reader::event(const std::string& target, const Call& call) {
  call.expect(0, SIZE_MAX);
  const std::vector<Expr> given = values(call.arguments);
  std::ranges::for_each(given, outward);
  return b_.event({target, call.name}, given, is_used(call.node) ? unknown_result(b_) : null_type());
}

Expr Reader::call_kernel(const Call& call) {
  if (call.name == "raise" || call.name == "fail") return raise(call);
  if (call.name == "loop") {
    call.expect(0, 0, true);
    b_.loop([&](Label) { yield(call, {null()}); });
    return never();
  }
  call.expect(1, SIZE_MAX);
  if (!is_among(call.name, {"format", "sprintf", "Integer", "Float", "puts", "print", "warn"})) unsupported(call.node);
  std::vector<Expr> given = values(call.arguments);
  if (call.name == "format" || call.name == "sprintf") return formatted(b_, given[0], {given.begin() + 1, given.end()});
  if (call.name == "Integer" || call.name == "Float") {
    if (given.size() != 1 || !is_plain_number(given[0])) unsuited(call.name, given);
    return number_method(b_, given[0], call.name == "Float" ? "to_f" : "to_i", {});
  }
  Expr printed = b_.text("");
  for (const Expr& each : given) {
    const Expr text = text_of_value(b_, each), line_end = b_.text("\n");
    printed = concatenated(
        printed,
        call.name == "print" ? text : pick(make(Op::EndsWith, {text, line_end}), text, concatenated(text, line_end)));
  }
  return b_.event({"", call.name == "warn" ? "warn" : "print"}, {printed}, null_type());
}

// Nothing if the constant holds a value.
std::optional<Expr> Reader::call_constant(Node receiver, const Call& call) {
  const std::optional<Declared> owner = constant_named(sources_, receiver);
  const std::string path(receiver.text().substr(receiver.text().starts_with("::") ? 2 : 0));
  if (!owner && path == "Math") return call.expect(0, 2), math_function(b_, call.name, values(call.arguments));
  if (!owner && path == "String" && call.name == "new") return call.expect(0, 0), b_.text("");
  if (!owner && (path.starts_with("Float::") || path.starts_with("Math::"))) return std::nullopt;
  if (!owner && (is_standard(path) || call.name == "new")) unsupported(call.node);
  if (!owner) return event(path, call);
  if (owner->is == Declared::Is::Namespace) {
    const std::optional<Declared> function = function_of(sources_, owner->path(), call.name);
    if (!function) unsupported(call.node);
    return call_function(*function, call);
  }
  if (owner->node.field("receiver").text() == "Logger" && !constant_named(sources_, owner->node.field("receiver")))
    return event(owner->path(), call);
  if (call.name != "new") return std::nullopt;
  const std::vector<std::string> members = members_of(sources_, owner->path());
  call.expect(members.size(), members.size());
  return make(Op::MakeRecord, record_type(members, {}).written_as(Wire::Object, owner->path()), values(call.arguments));
}

Expr Reader::send(const Expr& receiver, const Call& call) {
  const std::string& name = call.name;
  if (receiver.is(Sort::Opaque) && name == "nil?" && !sources_.is_for_contracts) {
    b_.assume("What an unknown call returns does not redefine `nil?`.");
    return call.expect(0, 0), truth(false);
  }
  if (receiver.is(Sort::Opaque) || receiver.type().wire == Wire::Typed) unsuited(name, {receiver});
  if (is_internal(receiver, "caught error") && name == "message") return call.expect(0, 0), part(receiver, 1);
  if (receiver.type().wire == Wire::Object && !receiver.type().name.starts_with('(')) {
    call.expect(0, 0);
    if (!std::ranges::count(members_of(sources_, receiver.type().name), name) && name != "nil?")
      unsuited(name, {receiver});
    return name == "nil?" ? truth(false) : field(receiver, name);
  }
  if (name == "nil?") return call.expect(0, 0), truth(receiver.is(Sort::Null));
  if (name == "to_s") return call.expect(0, 0), text_of_value(b_, receiver);
  if (name == "inspect") return call.expect(0, 0), inspected(b_, receiver);
  if (name == "dup") return call.expect(0, 0), copied(receiver);
  if (name == "freeze" && !enclosing(call.node, {"method", "singleton_method"})) return call.expect(0, 0), receiver;
  if (name == "is_a?" || name == "kind_of?") {
    call.expect(1, 1);
    if (std::optional<Expr> holds = is_instance(receiver, call.arguments[0])) return *holds;
  }
  if (receiver.is(Sort::Null) && is_among(name, {"to_i", "to_f", "to_a"})) {
    return call.expect(0, 0), name == "to_i" ? integer(0) : name == "to_f" ? real(0) : make(Op::MakeList, {});
  }
  if (name == "between?" || name == "clamp") {
    call.expect(1, 2);
    std::vector<Expr> ends = values(call.arguments);
    if (ends.size() == 1 && name == "clamp" && is_internal(ends[0], "range")) ends = parts_of(ends[0]);
    if (ends.size() != 2) unsupported(call.node);
    if (name == "clamp")
      b_.raise_if(compared(b_, ">", ends[0], ends[1]), "ArgumentError",
                  "min argument must be smaller than max argument");
    const Expr below = compared(b_, "<", receiver, ends[0]), above = compared(b_, ">", receiver, ends[1]);
    return name == "clamp" ? pick(below, ends[0], pick(above, ends[1], receiver)) : !below && !above;
  }
  if (const Walk items = call.block ? yielded(receiver, call) : Walk()) {
    items([&](const Expr& item) { yield(call, {item}); });
    return is_used(call.node) ? receiver : null();
  }
  if (name == "gcd")
    return call.expect(1, 1), loops(call.node).greatest_common_divisor(receiver, value(call.arguments[0]));
  if (name == "digits" && is_plain(receiver, Sort::Int))
    return call.expect(0, 0), loops(call.node).list(digits(b_, call.node, receiver));
  if (is_plain_number(receiver)) return call.expect(0, 2), number_method(b_, receiver, name, values(call.arguments));
  if (receiver.is(Sort::String)) return string_method(receiver, call);
  if (receiver.is(Sort::List)) return array_method(receiver, call);
  if (is_table(receiver)) return hash_method(receiver, call);
  if (!is_range(receiver)) unsuited(name, {receiver});
  if (name == "cover?" || (name == "include?" && !part(receiver, 0).is(Sort::String))) {
    return call.expect(1, 1), covers(b_, receiver, value(call.arguments[0]));
  }
  if (std::optional<Expr> result = enumerate(items_of(call.node, receiver), call)) return *result;
  unsupported(call.node);
}

Expr Reader::dispatch(const Call& call) {
  const Node receiver = call.node.field("receiver");
  if (!receiver || receiver.is("self")) {
    // The grammar reads `a -1` as a call even where `a` is a variable.
    if (!receiver && local(call.node.field("method"))) unsupported(call.node);
    if (std::optional<Expr> result = self_ ? call_own(call) : std::nullopt) return *result;
    const std::optional<Declared> function = function_seen_from(sources_, call.node, call.name);
    return function ? call_function(*function, call) : call_kernel(call);
  }
  if (receiver.is_any({"constant", "scope_resolution"})) {
    if (std::optional<Expr> result = call_constant(receiver, call)) return *result;
  }
  if (call.name == "with_index" && is_call(receiver) &&
      is_among(receiver.field("method").text(), {"map", "each", "each_char"})) {
    Call inner(receiver);
    inner.expect(0, 0);
    call.expect(0, 1, true);
    const Expr collection = value(receiver.field("receiver"));
    const Walk items = inner.name == "map" ? items_of(receiver, collection) : yielded(collection, inner);
    const Expr first = call.arguments.empty() ? integer(0) : value(call.arguments[0]);
    if (!items || !is_plain(first, Sort::Int)) unsupported(call.node);
    const Walk results = loops(call.node).numbered(items, first, [&](const Expr& item, const Expr& at) {
      return yield(call, {item, at});
    });
    if (inner.name == "map") return loops(call.node).list(results);
    results([](const Expr&) {});
    return is_used(call.node) ? collection : null();
  }
  if (const Walk items = enumerator(receiver)) {
    if (call.name == "each" && !is_used(call.node)) {
      call.expect(0, 0, true);
      items([&](const Expr& item) { yield(call, {item}); });
      return null();
    }
    if (std::optional<Expr> result = enumerate(items, call)) return *result;
    unsupported(call.node);
  }
  return b_.split(value(receiver), [&](const Expr& each) {
    return each.is(Sort::Null) && call.node.field("operator").is("&.") ? null() : send(each, call);
  });
}

Expr Reader::call(Node node) {
  Call written(node);
  if (!std::ranges::any_of(written.block.descendants(), [](Node each) { return each.is("break"); }))
    return dispatch(written);
  return b_.inlined([&](const auto& give) {
    written.breaks = give;
    give(dispatch(written));
  });
}

}  // namespace understudy::ruby
