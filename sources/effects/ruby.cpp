// The front end for Ruby.
#include <algorithm>
#include <ranges>
#include <set>

#include "sources/effects/builder.hpp"
#include "sources/lexicon.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

bool is_main_guard(Node test) {
  const auto mentions = [&](std::string_view word) { return test.text().find(word) != std::string_view::npos; };
  return mentions("__FILE__") && (mentions("$0") || mentions("$PROGRAM_NAME"));
}

class RubyReader : public Builder {
 public:
  using Builder::Builder;

  void read_module() {
    const Node root = module_.source.root();
    module_.exports = object(root);
    for (const Node node : root.descendants()) {
      if (node.is_any({"method", "singleton_method"}))
        (node.parent() == root ? functions_ : methods_).insert(node.field("name").text());
    }
    declare(root, "self", object(root));
    value(root);
    finish();
  }

 private:
  static std::string_view last_name(Node path) { return (path.field("name") ? path.field("name") : path).text(); }

  std::string full_name(Node path) const {
    const std::string name(path.text());
    if (name.starts_with("::")) return name.substr(2);
    const std::string outer = nesting_.empty() ? "" : nesting_.back() + "::";
    // Within `module A`, `class A::B` is not A::A::B.
    const size_t cut = name.find("::");
    const size_t again = cut == std::string::npos ? cut : ("::" + outer).rfind("::" + name.substr(0, cut + 2));
    return outer.substr(0, again) + name;
  }

  const Op* read_constant(Node node) {
    Op* made = read(node, node.text());
    for (const std::string& outer : nesting_ | std::views::reverse)
      made->keywords.push_back(kept(outer + "::" + std::string(node.text())));
    made->keywords.push_back(node.text());
    if (inherits_ && !table_.exactly(node.text())) made->keywords.push_back(kept("::" + std::string(node.text())));
    return made;
  }

  void bind(Node target, const Op* given) {
    const std::string_view name = target.text();
    if (target.is("instance_variable")) {
      store(target, read(target, "self"), name, given)->declares = !function_->outer;
    } else if (target.is("element_reference")) {
      store(target, value(target.field("object")), kAny, given, value(target.child(1)))->indexes = true;
    } else if (target.is("call")) {
      store(target, value(target.field("receiver")), target.field("method").text(), given)->called = true;
    } else if (target.is_any({"constant", "scope_resolution"})) {
      declare(target, kept(full_name(target)), given, true);
      const Op* holder = target.field("scope") ? value(target.field("scope")) : type_;
      if (holder) define(target, holder, last_name(target), given);
    } else if (target.child(0)) {
      for (const Node part : target.children()) bind(part, member(part, given, kAny));
    } else if (target.is("global_variable") || (target.is("class_variable") && function_->outer) ||
               (target.is("identifier") && !locals_.insert(name).second)) {
      assign(target, name, given);
    } else {
      declare(target, name, given, true);
    }
  }

  Op* routine(Node node, std::string name) {
    const bool is_method = !name.empty();
    return function(node, std::move(name), [&] {
      const auto locals = is_method ? std::exchange(locals_, {}) : locals_;
      const std::string_view outer_method = std::exchange(method_, is_method ? key_of(node) : method_);
      function_->is_constructor = is_method && method_ == kConstructor;
      if (is_method) declare(node, "self", parameter(node, "self", nullptr, Variable::kSelf));
      if (is_method) declare(node, "&", parameter(node, "&", nullptr, Variable::kByKeyword));
      for (const Node one : node.field("parameters").children()) {
        const std::string_view word = last_name(one);
        const int position = one.is("keyword_parameter") ? Variable::kByKeyword : next_position();
        const Op* given = one.is("block_parameter")
                              ? read(one, "&")
                              : parameter(one, word, nullptr, position, one.is("splat_parameter"));
        if (one.field("value")) given = either(one, {given, value(one.field("value"))});
        const bool unpacks = one.is("destructured_parameter");
        for (const Node leaf : unpacks ? one.descendants() : std::vector{one}) {
          locals_.insert(last_name(leaf));
          declare(leaf, last_name(leaf), unpacks ? member(leaf, given, kAny) : given);
        }
      }
      emit(Op::Kind::Return, node, "", {value(node.field("body"))});
      locals_ = locals;
      method_ = outer_method;
    });
  }

  static std::string_view key_of(std::string_view name) {
    return name == "initialize" ? kConstructor : name == "call" ? kCallable : name == kAny ? "(*)" : name;
  }
  static std::string_view key_of(Node method) { return key_of(method.field("name").text()); }

  // Whether the class that is being read is one of Ruby's own, opened again.
  bool is_core() const {
    return table_.exactly(nesting_.back()) ||
           is_among(nesting_.back(), {"Object", "Kernel", "Numeric", "Symbol", "NilClass", "Range"});
  }

  // Where a definition at `node` puts a method.
  const Op* owner_at(Node node) {
    const Node holder = node.parent().parent();
    if (node.is("singleton_method")) return value(node.field("object"));
    return holder.is("singleton_class") ? value(holder.field("value")) : type_ ? instance(node, type_) : nullptr;
  }

  const Op* read_method(Node node) {
    const std::string_view name = node.field("name").text();
    const Op* made = routine(node, (type_ ? type_->target->name + "." : "") + std::string(name));
    const Op* owner = type_ || node.field("object").text() != "self" ? owner_at(node) : nullptr;
    if (!owner) return declare(node, name, made, true);
    if (owner->kind == Op::Kind::Instance && is_core())
      define(node, constant(node, Is::Builtin, "Object#"), name, made, false);
    return define(node, owner, key_of(node), made);
  }

  void read_body(Node body, const Op* type, std::string name, const Op* base) {
    const Op* outer = std::exchange(type_, type);
    const bool inherited = std::exchange(inherits_, inherits_ || base);
    nesting_.push_back(std::move(name));
    block([&] {
      declare(body, "self", type);
      if (base) declare(body, "super", base);
      value(body);
    });
    if (is_core()) define(body, type, kDelegate, constant(body, Is::Builtin, kept(nesting_.back())));
    nesting_.pop_back();
    inherits_ = inherited;
    type_ = outer;
  }

  const Op* read_class(Node node) {
    Op* made = new_class(node, std::string(last_name(node.field("name"))));
    made->name = kept(full_name(node.field("name")));
    bind(node.field("name"), made);
    const Op* base = node.field("superclass") ? value(node.field("superclass").child(0)) : nullptr;
    read_body(node.field("body"), made, std::string(made->name), base);
    if (base) inherit(node, made, base);
    if (node.is("module")) define(node, made, kDelegate, instance(node, made));
    return made;
  }

  void define_reader(Node node, const Op* owner, std::string_view name) {
    const Op* reader = function(node, "", [&] {
      function_->is_implied = true;
      const Op* self = parameter(node, "self", nullptr, Variable::kSelf);
      emit(Op::Kind::Return, node, "", {member(node, self, kept("@" + std::string(name)))});
    });
    define(node, owner, name, reader);
  }

  // `Struct.new(:x, :y)`.
  const Op* read_struct(Node node) {
    const Op* made = new_class(node, "Struct");
    std::vector<std::string_view> names;
    for (const Node one : node.field("arguments").children()) {
      if (one.is("simple_symbol")) define_reader(one, instance(node, made), names.emplace_back(unquoted(one)));
      value(one);
    }
    keep_fields(node, made, names, "@");
    read_body(node.field("block").field("body"), made, nesting_.empty() ? "<struct>" : nesting_.back(), nullptr);
    return made;
  }

  void mix_in(Node node, std::string_view how, const Op* given) {
    const Op *host = how == "extend" ? type_ : owner_at(node), *mixin = instance(node, given);
    inherits_ = true;
    define(node, host, kDelegate, mixin);
    // The host's methods may replace those that the module's own call, and a prepended module's the host's.
    if (how == "include") define(node, mixin, kSubclasses, host);
    if (how == "prepend") define(node, host, kTrap, member(node, mixin, kAny));
  }

  const Op* alias(Node node, std::string_view name, std::string_view old) {
    if (!type_) return declare(node, name, read(node, old), true);
    const Op* owner = owner_at(node);
    Op* method = member(node, owner, key_of(old));
    method->called = true;
    methods_.insert(name);
    return define(node, owner, key_of(name), method);
  }

  // nullptr unless the call is one that shapes the program.
  const Op* declaration(Node node, std::string_view name, const Arguments& arguments) {
    const Node first = node.field("arguments").child(0);
    if (is_among(name, {"require", "require_relative", "autoload"})) {
      std::string file = text_of(name == "autoload" ? node.field("arguments").child(1) : first).value_or("");
      if (!file.ends_with(".rb")) file += ".rb";
      return import(node, first_file({module_.path.parent_path() / file, fs::current_path() / "lib" / file}), file);
    }
    if (name == "raise" || name == "fail") {
      const Op* error = !first ? lost(node) : first.is("string") ? read(node, "RuntimeError") : arguments.values[0];
      return emit(Op::Kind::Throw, node, "", {error});
    }
    if (type_ && name == "alias_method" && arguments.values.size() == 2)
      return alias(node, arguments.values[0]->name, arguments.values[1]->name);
    const bool mixes = is_among(name, {"include", "extend", "prepend"});
    if (!type_ || function_->outer || !(mixes || name.starts_with("attr_"))) return nullptr;
    for (const Op* given : arguments.values)
      mixes ? mix_in(node, name, given) : define_reader(given->node, owner_at(node), given->name);
    return scalar(node);
  }

  // What `&:name` stands for, or with `folds` the symbol in `inject(:name)`.
  const Op* block_for(Node symbol, bool folds) {
    return function(symbol, "", [&] {
      const Op* each = parameter(symbol, "each", nullptr, 0);
      Arguments rest;
      if (folds) rest.add(parameter(symbol, "next", nullptr, 1));
      emit(Op::Kind::Return, symbol, "", {call_method(symbol, each, unquoted(symbol), rest)});
    });
  }

  Arguments list(Node node, int skipped = 0) {
    Arguments found;
    for (const Node item : node.children()) {
      if (skipped-- > 0) continue;
      if (item.is("block_argument") && item.child(0).is("simple_symbol")) {
        found.add(block_for(item.child(0), false), "&");
      } else if (item.is("splat_argument")) {
        found.add(member(item, implicit(item, "to_a", value(item.child(0))), kAny), kAny);
      } else {
        found.add(value(item), item.is("block_argument") ? "&" : item.field("key").text());
      }
    }
    return found;
  }

  const Op* invocation(Node node) {
    const Node receiver = node.field("receiver");
    std::string_view name = node.is("call") ? node.field("method").text() : node.text();
    if (name == "class" && receiver) return member(node, value(receiver), kClass);
    if ((name == "new" && receiver.text() == "Struct") || (name == "define" && receiver.text() == "Data"))
      return read_struct(node);
    const Node first = node.field("arguments").child(0);
    const bool sends = is_among(name, {"send", "__send__", "public_send"}) && first.is("simple_symbol") &&
                       !methods_.contains(name) && (methods_.contains(unquoted(first)) || unquoted(first) == "new");
    if (sends) name = unquoted(first);
    Arguments arguments = list(node.field("arguments"), sends ? 1 : 0);
    const Node last = first ? node.field("arguments").children().back() : first;
    if (is_among(name, {"inject", "reduce"}) && last.is("simple_symbol") && !node.field("block") &&
        !is_among(unquoted(last), {"+", "-", "*", "/", "&", "|", "^"})) {
      arguments.values.back() = block_for(last, true);
      arguments.keywords.back() = "&";
    }
    if (node.field("block")) arguments.add(routine(node.field("block"), ""), "&");
    if (!receiver && is_among(name, {"lambda", "proc"}) && node.field("block")) return arguments.values.back();
    if (const Op* done = receiver ? nullptr : declaration(node, name, arguments)) return done;
    Op* made = nullptr;
    if (name == "new" || name == "call") {
      made = call(node, receiver ? value(receiver) : read(node, "self"), nullptr, arguments);
      made->constructs = name == "new";
    } else if (name == "super") {
      made = call_method(node, read(node, "self"), method_, arguments, instance(node, read(node, "super")));
    } else if (receiver ||
               (type_ && (methods_.contains(name) || !(functions_.contains(name) || table_.exactly(name))))) {
      made = call_method(node, receiver ? value(receiver) : read(node, "self"), name, arguments);
    } else {
      made = call(node, read(node, name), nullptr, arguments);
    }
    made->managed = static_cast<bool>(node.field("block"));
    return made;
  }

  const Op* sequence(Node node) {
    Guard guard{.ordinary = "StandardError"};
    const std::vector<Node> parts = node.children();
    for (const Node clause : parts) {
      if (!clause.is("rescue")) continue;
      const Node named = clause.field("exceptions");
      guard.catches_all |= !named || is_among(named.text(), {"StandardError", "Exception"});
      for (const Node one : named.children()) guard.classes.push_back(value(one));
    }
    guard.catches_all |= node.is("rescue_modifier");
    const auto handlers = std::ranges::find_if(parts, [](Node one) {
      return one.is_any({"rescue", "else", "ensure"}) || one.role() == "handler";
    });
    std::vector<const Op*> results = {constant(node, Is::Nothing)};
    guarded(guard, [&] { std::for_each(parts.begin(), handlers, [&](Node one) { results[0] = value(one); }); });
    std::for_each(handlers, parts.end(), [&](Node one) { results.push_back(value(one)); });
    return either(node, results);
  }

  static std::string_view unquoted(Node symbol) { return symbol.text().substr(symbol.is("simple_symbol") ? 1 : 0); }

  const Op* element(Node node) {
    const Op* base = value(node.field("object"));
    const Arguments keys = list(node, 1);
    Op* made = member(node, base, kAny, keys.values.size() == 1 ? keys.values[0] : scalar(node));
    made->indexes = true;
    return made;
  }

  // What the language calls on the values of a node's children.
  void run_protocols(Node node, const std::vector<const Op*>& parts) {
    const std::string_view kind = node.kind(), sign = node.field("operator").text();
    if (kind == "interpolation") implicit(node, "<text>", parts.back());
    if (kind == "pattern") implicit(node, "=== <equal>", parts[0]);
    if (kind == "pair") implicit(node, "<key>", parts[0]);
    if (kind == "unary") implicit(node, sign == "-" ? "-@" : sign == "+" ? "+@" : sign == "not" ? "!" : sign, parts[0]);
    if (kind != "binary") return;
    const std::string_view more = is_among(sign, {"==", "!="})             ? " <equal>"
                                  : is_among(sign, {"<", "<=", ">", ">="}) ? " <=>"
                                  : sign == "<<"                           ? " $grows"
                                                                           : "";
    implicit(node, kept(std::string(key_of(sign)).append(more)), parts[0], sign == "<<" ? nullptr : parts.back());
    implicit(node, sign == "%" ? "<text>" : "coerce to_str to_ary", parts.back());
  }

  const Op* value(Node node) {
    const std::string_view kind = node.kind(), sign = node.field("operator").text();
    const Node left = node.field("left"), right = node.field("right");
    if (!node || kind == "nil") return constant(node, Is::Nothing);
    if (kind == "call" || kind == "super" || (kind == "identifier" && !locals_.contains(node.text())))
      return invocation(node);
    if (kind == "constant") return read_constant(node);
    if (kind == "integer" || kind == "float") return constant(node, Is::Scalar, "number");
    if (kind == "scope_resolution" && !node.field("scope")) return read(node, last_name(node));
    if (is_among(kind, {"identifier", "self", "global_variable", "class_variable"})) return read(node, node.text());
    if (kind == "instance_variable") return member(node, read(node, "self"), node.text());
    if (kind == "scope_resolution") return member(node, value(node.field("scope")), node.field("name").text());
    if (kind == "element_reference") return element(node);
    if (kind == "alias") return alias(node, unquoted(node.field("name")), unquoted(node.field("alias")));
    if (kind == "method" || kind == "singleton_method") return read_method(node);
    if ((kind == "class" || kind == "module") && node.field("name")) return read_class(node);
    if (kind == "lambda") return routine(node.field("parameters") ? node : node.field("body"), "");
    if (kind == "yield") return call(node, read(node, "&"), nullptr, list(node.child(0)));
    if (kind == "return") return emit(Op::Kind::Return, node, "", {value(node.child(0))});
    if (kind == "array") return array(node, list(node));
    if (kind == "simple_symbol") return constant(node, Is::Text, node.text().substr(1));
    if (is_among(kind, {"body_statement", "begin", "rescue_modifier"})) return sequence(node);
    const Node test = node.is_any({"if", "if_modifier"}) ? node.field("condition") : Node();
    if (test.field("operator").text() == "==" && is_main_guard(test)) return value(node.field("alternative"));
    if (kind == "assignment" || kind == "operator_assignment" || kind == "exception_variable" || kind == "for") {
      const Op* given = right           ? value(right)
                        : kind == "for" ? member(node, value(node.field("value")), kEach)
                                        : lost(node);
      if (kind == "operator_assignment")
        given = either(node, {given, implicit(node, key_of(sign.substr(0, sign.size() - 1)), value(left), given)});
      bind(left ? left : node.child(0), given);
      value(node.field("body"));
      return given;
    }
    if (sign == "<<" && !left.is("integer") && !right.is("integer") && !node.parent().is("parenthesized_statements"))
      return call_method(node, value(left), "<<", {{value(right)}, {""}});
    std::vector<const Op*> parts;
    for (const Node child : node.children()) parts.push_back(value(child));
    if (!parts.empty()) run_protocols(node, parts);
    if (kind == "subshell") return call(node, read(node, "system"), nullptr, {});
    if (kind == "string") return text(node);
    if (kind == "hash") return container(node, "Hash", parts);
    if (parts.empty() || kind == "unary" || kind == "regex") return scalar(node);
    if (kind == "range" || (kind == "binary" && !is_among(sign, {"||", "or", "&&", "and"})))
      return container(node, "any", {member(node, either(node, parts), kAny)});
    const bool chooses = node.field("condition") || is_among(kind, {"binary", "case"});
    return chooses ? either(node, parts) : parts.back();
  }

  const Op* type_ = nullptr;          // the class or module that is being read
  std::vector<std::string> nesting_;  // the full names of it and of those around it
  bool inherits_ = false;             // so a constant may come from elsewhere
  std::string_view method_;
  std::set<std::string_view> locals_, methods_, functions_;
};

}  // namespace

void read_ruby(Module& module, const Table& table, const Tsconfig& config) {
  RubyReader(module, table, config).read_module();
}

}  // namespace understudy::effects
