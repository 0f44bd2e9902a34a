// Imports, functions and classes.
#include <fmt/core.h>

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/effects/python.hpp"
#include "sources/lexicon.hpp"

namespace understudy::effects {

const Op* PythonReader::load(Node node, std::string name) {
  const size_t dots = std::min(name.find_first_not_of('.'), name.size());
  std::string below = name.substr(dots);
  std::ranges::replace(below, '.', '/');
  std::vector<fs::path> candidates;
  fs::path folder = module_.path.parent_path();
  for (size_t level = 1;; ++level, folder = folder.parent_path()) {
    if (level >= dots) candidates.insert(candidates.end(), {folder / (below + ".py"), folder / below / "__init__.py"});
    if (dots > 0 ? level == dots : !fs::exists(folder / "__init__.py") || folder == folder.parent_path()) break;
  }
  if (dots == 0) candidates.push_back(fs::current_path() / (below + ".py"));
  return import(node, first_file(candidates), std::move(name));
}

void PythonReader::read_import(Node node) {
  const std::string from(node.field("module_name").text());
  if (node.children().back().is("wildcard_import"))
    define(node, module_.exports, kDelegate, wildcards_.emplace_back(load(node, from)));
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

void PythonReader::import_the_rest(Node root) {
  std::set<std::string_view> names;
  for (const Op& op : module_.ops) {
    if (op.kind == Op::Kind::Read && !scope_->variables.contains(op.name)) names.insert(op.name);
  }
  for (const std::string_view name : names) {
    const Op* holder = object(root);
    const bool is_built_in = table_.exactly(name);
    if (is_built_in) define(root, holder, name, constant(root, Is::Builtin, name), false);
    for (const Op* source : wildcards_) {
      if (!is_built_in || source->kind == Op::Kind::Import || table_.exactly(fmt::format("{}.{}", source->name, name)))
        define(root, holder, kDelegate, source);
    }
    declare(root, name, member(root, holder, name));
  }
}

const Op* PythonReader::read_field(Node node) {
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

const Op* PythonReader::read_named_tuple(Node node) {
  const Node fields = node.field("arguments").child(1);
  std::vector<std::string_view> names;
  for (const Node part : fields.is("string") ? std::vector{fields} : fields.children()) {
    std::string words = text_of(part).value_or("");
    std::ranges::replace(words, ',', ' ');
    for (std::string& word : split(words, ' ')) {
      if (!word.empty()) names.push_back(kept(std::move(word)));
    }
  }
  list(node.field("arguments"));
  const Op* made = new_class(node, "namedtuple");
  keep_fields(node, made, names);
  return made;
}

void PythonReader::imply_constructor(Node node, const Op* type, bool has_base) {
  std::vector<std::string_view> names;
  for (const Node line : node.field("body").children()) {
    if (line.field("name").text() == "__init__") return;
    const Node given = line.child(0);
    if (!given.field("type") || given.field("type").text().find("ClassVar") != std::string_view::npos) continue;
    names.push_back(given.field("left").text());
    if (has_base) define(given, instance(node, type), names.back(), lost(given), false);
  }
  if (!has_base) keep_fields(node, type, names);
}

const Op* PythonReader::type(Node node) {
  const std::string_view name = node.text().substr(0, node.text().find('['));
  if (is_among(name, {"str", "int", "float", "bool", "bytes"})) return scalar(node);
  if (is_among(name, {"list", "List", "Sequence", "tuple", "Tuple"})) return container(node, "Array", {lost(node)});
  if (is_among(name, {"dict", "Dict", "Mapping"})) return container(node, "Dict", {lost(node)});
  if (is_among(name, {"set", "Set"})) return container(node, "Set", {lost(node)});
  return nullptr;
}

std::vector<Node> PythonReader::decorators_of(Node node) {
  std::vector<Node> found = node.parent().is("decorated_definition") ? node.parent().children() : std::vector<Node>();
  std::erase_if(found, [](Node one) { return !one.is("decorator"); });
  return found;
}

Arguments PythonReader::read_parameters(Node node, bool wants_self) {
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

void PythonReader::read_function(Node node, const Op* owner) {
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
  if (owner && key == name) class_names_.insert(name);
  if (owner) define(node, owner, is_setter ? kept(std::string(key) + "=") : key, last_);
  if (owner && is_among(name, {"__new__", "__post_init__", "__del__"})) define(node, owner, kFields, last_, false);
  if (!owner && !name.empty()) declare(node, name, last_);
}

void PythonReader::read_class(Node node) {
  const std::string_view name = node.field("name").text();
  const Op* made = new_class(node, std::string(name));
  std::vector<const Op*> bases;
  const Op* own = instance(node, made);
  bool has_fields =
      std::ranges::any_of(decorators_of(node), [](Node one) { return one.text().starts_with("@dataclass"); });
  for (const Node one : node.field("superclasses").children()) {
    if (is_among(one.text(), {"NamedTuple", "typing.NamedTuple"})) {
      has_fields = true;
      continue;
    }
    const Op* given = value(one.is("keyword_argument") ? one.field("value") : one);
    if (!one.is("keyword_argument") && !is_among(one.text(), {"object", "ABC", "abc.ABC"})) bases.push_back(given);
    // A metaclass may do anything when an instance is made.
    if (one.field("name").text() == "metaclass" && !one.text().ends_with("ABCMeta"))
      define(one, own, kFields,
             function(one, "", [&] { call(one, constant(one, Is::Builtin, one.text()), nullptr, {}); }), false);
  }
  const Op* outer = std::exchange(owner_, own);
  const std::string prefix = std::exchange(prefix_, made->target->name + ".");
  auto outer_names = std::exchange(class_names_, {});
  if (has_fields) imply_constructor(node, made, !bases.empty());
  block([&] {
    declare(node, "super", bases.empty() ? read(node, "object") : either(node, bases));
    value(node.field("body"));
  });
  define(node, made, kDelegate, own);
  for (const Op* base : bases) inherit(node, made, base);
  owner_ = outer;
  prefix_ = prefix;
  class_names_ = std::move(outer_names);
  declare(node, name, made);
  if (outer) define(node, outer, name, made);
  for (const Node one : decorators_of(node))
    declare(one, name, call(one, value(one.child(0)), nullptr, {{made}, {""}}));
}

}  // namespace understudy::effects
