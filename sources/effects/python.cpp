// The front end for Python.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sources/effects/builder.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

// The method that an operator calls on its left operand, less the underscores.
std::string_view method_for(std::string_view sign) {
  static const std::map<std::string_view, std::string_view> names = {
      {"+", "add"}, {"-", "sub"},  {"*", "mul"},    {"/", "truediv"}, {"//", "floordiv"},
      {"%", "mod"}, {"**", "pow"}, {"@", "matmul"}, {"<<", "lshift"}, {">>", "rshift"},
      {"&", "and"}, {"|", "or"},   {"^", "xor"}};
  const auto found = names.find(sign);
  return found == names.end() ? "" : found->second;
}

class PythonReader : public Builder {
 public:
  using Builder::Builder;

  void read_module() {
    const Node root = module_.source.root();
    module_.exports = object(root);
    value(root);
    std::set<std::string_view> names;
    for (const auto& [name, variable] : scope_->variables) names.insert(name);
    for (const std::string_view name : names) define(root, module_.exports, name, read(root, name));
    finish();
  }

 private:
  const Op* load(Node node, std::string name) {
    const size_t dots = std::min(name.find_first_not_of('.'), name.size());
    std::string below = name.substr(dots);
    std::ranges::replace(below, '.', '/');
    std::vector<fs::path> candidates;
    fs::path folder = module_.path.parent_path();
    for (size_t level = 1;; ++level, folder = folder.parent_path()) {
      if (level >= dots)
        candidates.insert(candidates.end(), {folder / (below + ".py"), folder / below / "__init__.py"});
      if (dots > 0 ? level == dots : !fs::exists(folder / "__init__.py") || folder == folder.parent_path()) break;
    }
    if (dots == 0) candidates.push_back(fs::current_path() / (below + ".py"));
    return import(node, first_file(candidates), std::move(name));
  }

  void read_import(Node node) {
    const std::string from(node.field("module_name").text());
    for (const Node one : node.children()) {
      if (one.role() != "name") continue;
      const Node alias = one.field("alias");
      const std::string_view name = alias ? one.field("name").text() : one.text();
      const std::string_view bound = alias ? alias.text() : name.substr(0, name.find('.'));
      const Op* found = load(one, from + (from.empty() || from.ends_with('.') ? "" : ".") + std::string(name));
      if (!from.empty() && found->kind != Op::Kind::Import) found = member(one, load(one, from), name);
      if (from.empty() && !alias && bound != name) found = load(one, std::string(bound));
      declare(one, bound, found, true);
    }
  }

  const Op* access(Node node, const Op* stored = nullptr) {
    const Node index = node.field("subscript");
    const Op* base = value(node.field(index ? "value" : "object"));
    const Op* key = index && !index.is("integer") ? value(index) : nullptr;
    const std::string_view name = index ? index.text() : node.field("attribute").text();
    Op* made = stored ? store(node, base, name, stored, key)
                      : member(node, base, index.is("slice") ? kAny : name, index.is("slice") ? nullptr : key);
    made->indexes = static_cast<bool>(index);
    return index.is("slice") && !stored ? container(node, "any", {made}) : made;
  }

  void bind(Node target, const Op* given) {
    if (target.is_any({"attribute", "subscript"})) {
      access(target, given);
    } else if (target.is("identifier") && owner_) {
      define(target, owner_, target.text(), given, false);
      if (given->kind == Op::Kind::Constant) return;
      call(target, constant(target, Is::Builtin, "<describe>"), nullptr,
           {{owner_, constant(target, Is::Text, target.text()), given}, {"", "", ""}});
    } else if (target.is("identifier")) {
      outer_names_.contains(target.text()) ? assign(target, target.text(), given)
                                           : declare(target, target.text(), given);
    } else {
      if (!target.is("as_pattern_target")) implicit(target, "<iterate>", given);
      int index = 0;
      for (const Node part : target.children())
        bind(part, target.is("as_pattern_target") ? given : member(part, given, kept(std::to_string(index++))));
    }
  }

  Arguments list(Node node) {
    Arguments found;
    for (const Node item : node.is("generator_expression") ? std::vector{node} : node.children()) {
      const bool spread = item.is_any({"list_splat", "dictionary_splat"});
      if (spread)
        found.add(member(item, value(item.child(0)), item.is("list_splat") ? kEach : kAny),
                  item.is("list_splat") ? kAny : kDelegate);
      const bool named = item.is("keyword_argument");
      if (!spread) found.add(value(named ? item.field("value") : item), named ? item.field("name").text() : "");
    }
    return found;
  }

  // In a class, `property(get, set)` and a dataclass's `field(default_factory=f)`. nullptr for any other call.
  const Op* read_field(Node node) {
    const std::string_view callee = node.field("function").text();
    if (!is_among(callee, {"property", "field", "dataclasses.field"})) return nullptr;
    const Op* made = callee == "property" ? object(node) : lost(node);
    for (const Node one : node.field("arguments").children()) {
      const std::string_view keyword = one.is("keyword_argument") ? one.field("name").text() : "";
      const Node given = keyword.empty() ? one : one.field("value");
      const bool gets = keyword == "fget" || (keyword.empty() && one == one.parent().child(0));
      if (callee == "property" && !given.is_any({"string", "none"})) {
        define(one, made, gets ? "__get__" : "__set__",
               given.is("identifier") ? member(one, owner_, given.text()) : value(given));
      } else if (keyword == "default_factory") {
        define(one, owner_, kFields, function(one, "", [&] { call(one, value(given), nullptr, {}); }), false);
      } else {
        value(given);
      }
    }
    return made;
  }

  const Op* invocation(Node node) {
    const Node callee = node.field("function"), owner = callee.field("object");
    const std::string_view written = callee.field("attribute").text();
    const std::string_view name = written == "__init__" ? kConstructor : written;
    if (const Op* field = owner_ ? read_field(node) : nullptr) return field;
    Arguments arguments = list(node.field("arguments"));
    Op* made = nullptr;
    if (owner.field("function").text() == "super" || name == kConstructor) {
      const Op* base = instance(node, owner.is("call") ? read(node, "super") : value(owner));
      if (!owner.is("call") && !arguments.keywords.empty()) arguments.keywords[0] = "self";
      made = call_method(node, read(node, "<self>"), name, arguments, base);
    } else {
      made = owner ? call_method(node, value(owner), name, arguments) : call(node, value(callee), nullptr, arguments);
    }
    made->discarded = node.parent().is("expression_statement");
    made->managed = node.parent().is_any({"with_item", "as_pattern"});
    return made;
  }

  const Op* type(Node node) {
    const std::string_view name = node.text().substr(0, node.text().find('['));
    if (is_among(name, {"str", "int", "float", "bool", "bytes"})) return scalar(node);
    if (is_among(name, {"list", "List", "Sequence", "tuple", "Tuple"})) return container(node, "Array", {lost(node)});
    if (is_among(name, {"dict", "Dict", "Mapping"})) return container(node, "Dict", {lost(node)});
    if (is_among(name, {"set", "Set"})) return container(node, "Set", {lost(node)});
    return nullptr;
  }

  static std::vector<Node> decorators_of(Node node) {
    std::vector<Node> found = node.parent().is("decorated_definition") ? node.parent().children() : std::vector<Node>();
    std::erase_if(found, [](Node one) { return !one.is("decorator"); });
    return found;
  }

  Arguments read_parameters(Node node, bool wants_self) {
    Arguments all;
    for (const Node one : node.field("parameters").children()) {
      Node leaf = one.is("typed_parameter") ? one.child(0) : one.field("name") ? one.field("name") : one;
      const bool keywords = leaf.is("dictionary_splat_pattern"), rest = keywords || leaf.is("list_splat_pattern");
      if (rest) leaf = leaf.child(0);
      const int position = wants_self ? Variable::kSelf : keywords ? Variable::kByKeyword : next_position();
      if (!leaf.is("identifier")) continue;
      const Op* given = parameter(one, leaf.text(), type(one.field("type")), position, rest);
      if (std::exchange(wants_self, false)) declare(one, "<self>", given);
      all.add(given);
      const Node fallback = one.field("value");
      if (fallback) given = either(one, {given, fallback.is("call") ? lost(one) : value(fallback)});
      declare(one, leaf.text(), given);
    }
    return all;
  }

  void read_function(Node node, const Op* owner) {
    const std::string_view name = node.field("name").text();
    // A default is made once, where the function is defined.
    for (const Node one : node.field("parameters").children()) {
      if (one.field("value").is("call")) value(one.field("value"));
    }
    bool is_getter = false, is_setter = false, is_static = false;
    const Op* outer_owner = std::exchange(owner_, nullptr);
    block([&] {
      std::vector<Node> wrappers;
      for (const Node one : decorators_of(node)) {
        const std::string_view mark = one.child(0).text();
        if (is_among(mark, {"property", "cached_property", "functools.cached_property"}) || mark.ends_with(".getter")) {
          is_getter = true;
        } else if (mark.ends_with(".setter") || mark.ends_with(".deleter")) {
          is_setter = true;
        } else if (mark == "staticmethod") {
          is_static = true;
        } else if (mark != "classmethod") {
          decorate(wrappers.emplace_back(one), value(one.child(0)));
        }
      }
      last_ = function(node, name.empty() ? "" : (owner ? prefix_ : "") + std::string(name), [&] {
        const auto outer_names = std::exchange(outer_names_, {});
        function_->is_async = node.has_token("async");
        function_->is_getter = is_getter;
        function_->is_constructor = is_among(name, {"__init__", "__post_init__"});
        const Arguments given = read_parameters(node, owner && !is_static);
        const Op* result = value(node.field("body"));
        if (node.is("lambda")) emit(Op::Kind::Return, node, "", {result});
        for (const Node one : wrappers)
          emit(Op::Kind::Return, one, "", {call(one, read(one, one.text()), nullptr, given)});
        outer_names_ = outer_names;
      });
    });
    owner_ = outer_owner;
    const std::string_view key = name == "__init__" ? kConstructor : name == "__call__" ? kCallable : name;
    if (owner) define(node, owner, is_setter ? kept(std::string(key) + "=") : key, last_);
    if (owner && is_among(name, {"__new__", "__post_init__", "__del__"})) define(node, owner, kFields, last_, false);
    if (!owner && !name.empty()) declare(node, name, last_);
  }

  void read_class(Node node) {
    const std::string_view name = node.field("name").text();
    const Op* made = new_class(node, std::string(name));
    std::vector<const Op*> bases;
    const Op* own = instance(node, made);
    for (const Node one : node.field("superclasses").children()) {
      const Op* given = value(one.is("keyword_argument") ? one.field("value") : one);
      if (!one.is("keyword_argument") && !is_among(one.text(), {"object", "ABC", "abc.ABC"})) bases.push_back(given);
      // A metaclass may do anything when an instance is made.
      if (one.field("name").text() == "metaclass" && !one.text().ends_with("ABCMeta"))
        define(one, own, kFields,
               function(one, "", [&] { call(one, constant(one, Is::Builtin, one.text()), nullptr, {}); }), false);
    }
    const Op* outer = std::exchange(owner_, own);
    const std::string prefix = std::exchange(prefix_, made->target->name + ".");
    block([&] {
      declare(node, "super", bases.empty() ? read(node, "object") : either(node, bases));
      value(node.field("body"));
    });
    define(node, made, kDelegate, own);
    for (const Op* base : bases) inherit(node, made, base);
    owner_ = outer;
    prefix_ = prefix;
    declare(node, name, made);
    if (outer) define(node, outer, name, made);
    for (const Node one : decorators_of(node))
      declare(one, name, call(one, value(one.child(0)), nullptr, {{made}, {""}}));
  }

  const Op* read_with(Node item) {
    const Node given = item.field("value"), alias = given.field("alias");
    const Op* manager = value(alias ? given.child(0) : given);
    const bool is_async = item.parent().parent().has_token("async");
    const Op* entered = call_method(item, manager, is_async ? "__aenter__" : "__enter__", {});
    call_method(item, manager, is_async ? "__aexit__" : "__exit__", {});
    if (alias) bind(alias, is_async ? emit(Op::Kind::Await, item, "", {entered}) : entered);
    return entered;
  }

  void run_operator(Node node, std::string_view sign, const Op* left, const Op* right) {
    const std::string_view name = method_for(sign);
    implicit(node, kept(fmt::format("__{}__", name)), left, right);
    implicit(node, kept(fmt::format("__r{}__{}", name, sign == "%" ? " <text>" : "")), right, left);
  }

  const Op* update(Node node) {
    const Node left = node.field("left");
    const Op *old = value(left), *given = value(node.field("right"));
    std::string_view sign = node.field("operator").text();
    sign.remove_suffix(1);
    if (node.field("right").is_any({"list", "list_comprehension"}))
      return call_method(node, old, "extend", {{given}, {""}});
    run_operator(node, sign, old, given);
    const bool may_grow = left.is("identifier") && is_among(sign, {"+", "|"});
    implicit(node, kept(fmt::format("__i{}__{}", method_for(sign), may_grow ? " $grows" : "")), old, given);
    bind(left, either(node, {old, scalar(node)}));
    return old;
  }

  // What the language calls on the values of a node's children.
  void run_protocols(Node node, const std::vector<Node>& children, const std::vector<const Op*>& parts) {
    const std::string_view kind = node.kind();
    if (kind == "binary_operator") return run_operator(node, node.field("operator").text(), parts[0], parts.back());
    for (size_t i = 0; i < parts.size(); ++i) {
      const bool is_tested = children[i].role() == "condition" ||
                             is_among(kind, {"not_operator", "boolean_operator", "if_clause", "assert_statement"}) ||
                             (kind == "conditional_expression" && i == 1);
      if (is_tested) implicit(node, "<truth>", parts[i]);
      if (kind == "interpolation" && i == 0) implicit(node, "<text>", parts[i]);
      if (kind == "unary_operator") implicit(node, "__neg__ __pos__ __invert__", parts[i]);
      if (kind == "set" || (kind == "pair" && i == 0)) implicit(node, "<key>", parts[i]);
      if (kind == "yield" && node.has_token("from")) implicit(node, "<iterate>", parts[i]);
      if (kind != "comparison_operator" || node.has_token("is") || node.has_token("is not")) continue;
      const bool searches = i > 0 && (node.has_token("in") || node.has_token("not in"));
      const bool orders = std::ranges::any_of(node.tokens(), [](Node one) {
        return one.is_any({"<", "<=", ">", ">="});
      });
      implicit(node,
               searches ? "<has>"
               : orders ? "<order>"
                        : "<equal>",
               parts[i], parts[i == 0 ? parts.size() - 1 : i - 1]);
    }
  }

  void read_try(Node node) {
    Guard guard;
    for (const Node clause : node.children()) {
      if (!clause.is("except_clause")) continue;
      const Node named = clause.child(0).is("as_pattern") ? clause.child(0).child(0) : clause.child(0);
      guard.catches_all |= named.is("block") || is_among(named.text(), {"Exception", "BaseException"});
      if (named.is("block")) continue;
      for (const Node one : named.is("tuple") ? named.children() : std::vector{named})
        guard.classes.push_back(value(one));
    }
    guarded(guard, [&] { value(node.field("body")); });
    for (const Node clause : node.children()) {
      if (clause.role() != "body") value(clause);
    }
  }

  // nullptr if it is no statement with a meaning of its own.
  const Op* statement(Node node) {
    const std::string_view kind = node.kind();
    if (kind == "return_statement") return emit(Op::Kind::Return, node, "", {value(node.child(0))});
    if (kind == "raise_statement")
      return emit(Op::Kind::Throw, node, "", {node.child(0) ? value(node.child(0)) : lost(node)});
    if (kind == "print_statement") return call(node, read(node, "print"), nullptr, list(node));
    if (kind == "exec_statement") return call(node, read(node, "exec"), nullptr, {});
    if (kind == "with_item") return read_with(node);
    if (kind == "assert_statement") emit(Op::Kind::Throw, node, "", {read(node, "AssertionError")});
    if (kind == "function_definition" || kind == "lambda") {
      read_function(node, kind == "lambda" ? nullptr : owner_);
      return last_;
    }
    if (kind == "class_definition") {
      read_class(node);
    } else if (kind == "try_statement") {
      read_try(node);
    } else if (kind == "import_statement" || kind == "import_from_statement") {
      read_import(node);
    } else if (kind == "global_statement" || kind == "nonlocal_statement") {
      for (const Node name : node.children()) outer_names_.insert(name.text());
    } else if (kind == "delete_statement") {
      for (const Node one : node.child(0).is("expression_list") ? node.child(0).children() : node.children())
        bind(one, constant(node, Is::Nothing));
    } else if (kind == "if_statement" &&
               is_among(node.field("condition").text(), {"__name__ == '__main__'", "__name__ == \"__main__\""})) {
      for (const Node branch : node.children()) {
        if (branch.role() == "alternative") value(branch);
      }
    } else if (kind != "decorator") {
      return nullptr;
    }
    return scalar(node);
  }

  const Op* value(Node node) {
    const std::string_view kind = node.kind();
    const Node left = node.field("left"), right = node.field("right");
    if (!node || kind == "none") return constant(node, Is::Nothing);
    if (kind == "identifier") return read(node, node.text());
    if (kind == "attribute" || kind == "subscript") return access(node);
    if (kind == "call") return invocation(node);
    if (const Op* done = statement(node)) return done;
    if (is_among(kind, {"list", "tuple", "expression_list"})) return array(node, list(node));
    if (kind == "await") return emit(Op::Kind::Await, node, "", {value(node.child(0))});
    if (kind == "augmented_assignment") return update(node);
    if (is_among(kind, {"assignment", "named_expression", "as_pattern"})) {
      const bool aliased = kind == "as_pattern";
      const Op* given = value(aliased ? node.child(0) : right ? right : node.field("value"));
      if (aliased && node.parent().is("except_clause")) given = instance(node, given);
      bind(aliased ? node.field("alias") : left ? left : node.field("name"), given);
      return given;
    }
    if (kind == "for_statement" || kind == "for_in_clause") bind(left, member(node, value(right), kEach));
    std::vector<const Op*> parts;
    std::vector<Node> children = node.children();
    // A comprehension's clauses bind what its body reads.
    if (kind.ends_with("comprehension") || kind == "generator_expression")
      std::ranges::rotate(children, children.begin() + 1);
    if (kind.starts_with("for_")) std::erase_if(children, [&](Node child) { return child == left || child == right; });
    for (const Node child : children) parts.push_back(value(child));
    run_protocols(node, children, parts);
    if (kind == "string" || kind == "concatenated_string") return text(node);
    if (kind == "dictionary" || kind == "set") return container(node, kind == "set" ? "Set" : "Dict", parts);
    if (parts.empty()) return scalar(node);
    if (kind == "pair" || kind == "parenthesized_expression") return parts.back();
    if (kind == "dictionary_splat") return member(node, parts[0], kAny);
    if (kind == "boolean_operator" || kind == "conditional_expression") return either(node, {parts[0], parts.back()});
    if (kind.ends_with("comprehension") || kind == "generator_expression")
      return container(node,
                       kind.starts_with("dict")  ? "Dict"
                       : kind.starts_with("set") ? "Set"
                                                 : "Array",
                       {parts.back()});
    if (kind == "yield") emit(Op::Kind::Return, node.child(0), "", {container(node, "Array", parts)});
    if (kind != "binary_operator") return scalar(node);
    return container(node, "any", {member(node, either(node, parts), kAny)});
  }

  const Op* owner_ = nullptr;  // the instance of the class whose body is being read
  const Op* last_ = nullptr;
  std::string prefix_;
  std::set<std::string_view> outer_names_;
};

}  // namespace

void read_python(Module& module, const Table& table, const Tsconfig& config) {
  PythonReader(module, table, config).read_module();
}

}  // namespace understudy::effects
