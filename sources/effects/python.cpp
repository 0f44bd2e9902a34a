// The front end for Python.
#include <algorithm>
#include <set>

#include "sources/effects/builder.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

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
    if (stored) return store(node, base, name, stored, key);
    return index.is("slice") ? container(node, "any", {member(node, base, kAny)}) : member(node, base, name, key);
  }

  void bind(Node target, const Op* given) {
    if (target.is_any({"attribute", "subscript"})) {
      access(target, given);
    } else if (target.is("identifier") && owner_) {
      define(target, owner_, target.text(), given, false);
    } else if (target.is("identifier")) {
      outer_names_.contains(target.text()) ? assign(target, target.text(), given)
                                           : declare(target, target.text(), given);
    } else {
      int index = 0;
      for (const Node part : target.children())
        bind(part, target.is("as_pattern_target") ? given : member(part, given, kept(std::to_string(index++))));
    }
  }

  Arguments list(Node node) {
    Arguments found;
    for (const Node item : node.is("generator_expression") ? std::vector{node} : node.children()) {
      const bool spread = item.is_any({"list_splat", "dictionary_splat"});
      if (spread) found.add(member(item, value(item.child(0)), kAny), item.is("list_splat") ? kAny : kDelegate);
      const bool named = item.is("keyword_argument");
      if (!spread) found.add(value(named ? item.field("value") : item), named ? item.field("name").text() : "");
    }
    return found;
  }

  const Op* invocation(Node node) {
    const Node callee = node.field("function"), owner = callee.field("object");
    const std::string_view written = callee.field("attribute").text();
    const std::string_view name = written == "__init__" ? kConstructor : written;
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
    if (is_among(name, {"list", "List", "Sequence"})) return container(node, "Array", {lost(node)});
    if (is_among(name, {"dict", "Dict", "Mapping"})) return container(node, "Dict", {lost(node)});
    if (is_among(name, {"set", "Set"})) return container(node, "Set", {lost(node)});
    return nullptr;
  }

  void read_function(Node node, const Op* owner) {
    const std::string_view marks = node.parent().is("decorated_definition") ? node.parent().child(0).text() : "";
    const std::string_view name = node.field("name").text();
    const Op* made = function(node, name.empty() ? "" : (owner ? prefix_ : "") + std::string(name), [&] {
      const auto outer_names = std::exchange(outer_names_, {});
      const Op* outer_owner = std::exchange(owner_, nullptr);
      function_->is_async = node.has_token("async");
      function_->is_getter = marks.ends_with("property");
      function_->is_constructor = name == "__init__";
      bool wants_self = owner && marks != "@staticmethod";
      for (const Node one : node.field("parameters").children()) {
        Node leaf = one.is("typed_parameter") ? one.child(0) : one.field("name") ? one.field("name") : one;
        const bool keywords = leaf.is("dictionary_splat_pattern"), rest = keywords || leaf.is("list_splat_pattern");
        if (rest) leaf = leaf.child(0);
        const int position = wants_self ? Variable::kSelf : keywords ? Variable::kByKeyword : next_position();
        if (!leaf.is("identifier")) continue;
        const Op* given = parameter(one, leaf.text(), type(one.field("type")), position, rest);
        if (std::exchange(wants_self, false)) declare(one, "<self>", given);
        declare(one, leaf.text(), one.field("value") ? either(one, {given, value(one.field("value"))}) : given);
      }
      const Op* result = value(node.field("body"));
      if (node.is("lambda")) emit(Op::Kind::Return, node, "", {result});
      // A decorator that is not known may do anything around the call.
      if (!marks.empty() && !function_->is_getter && !marks.ends_with("method") && !marks.ends_with(".setter"))
        call(node.parent().child(0), value(node.parent().child(0).child(0)), nullptr, {});
      outer_names_ = outer_names;
      owner_ = outer_owner;
    });
    last_ = made;
    const std::string_view key = name == "__init__" ? kConstructor : name == "__call__" ? kCallable : name;
    if (owner) define(node, owner, marks.ends_with(".setter") ? kept(std::string(key) + "=") : key, made);
    if (!owner && !name.empty()) declare(node, name, made);
  }

  void read_class(Node node) {
    const Op* made = new_class(node, std::string(node.field("name").text()));
    declare(node, node.field("name").text(), made);
    const Arguments bases = list(node.field("superclasses"));
    const Op* outer = std::exchange(owner_, instance(node, made));
    const std::string prefix = std::exchange(prefix_, made->target->name + ".");
    block([&] {
      declare(node, "super", either(node, bases.values));
      value(node.field("body"));
    });
    define(node, made, kDelegate, owner_);
    for (const Op* base : bases.values) inherit(node, made, base);
    owner_ = outer;
    prefix_ = prefix;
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
      bind(node.child(0), constant(node, Is::Nothing));
    } else if (kind != "decorator" && !node.field("condition").text().starts_with("__name__ ==")) {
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
    if (kind == "augmented_assignment" && right.is_any({"list", "list_comprehension"}))
      return call_method(node, value(left), "extend", {{value(right)}, {""}});
    if (is_among(kind, {"assignment", "augmented_assignment", "named_expression", "as_pattern"})) {
      const bool aliased = kind == "as_pattern";
      const Op* given = value(aliased ? node.child(0) : right ? right : node.field("value"));
      if (kind == "augmented_assignment") given = either(node, {value(left), scalar(node)});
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
    for (const Node child : children) {
      if (!kind.starts_with("for_") || (child != left && child != right)) parts.push_back(value(child));
    }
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
