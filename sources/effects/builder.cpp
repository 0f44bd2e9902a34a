#include "sources/effects/builder.hpp"

#include <algorithm>
#include <array>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/lexicon.hpp"

namespace understudy::effects {
namespace {

using Kind = Op::Kind;

// A short literal keeps its elements apart, as a tuple does.
constexpr std::array<std::string_view, 4> kIndexes = {"0", "1", "2", "3"};

bool introduces_function(Node node) {
  return node.is_any({"variable_declarator", "lexical_declaration", "variable_declaration", "export_statement", "pair",
                      "assignment_expression", "assignment", "expression_statement", "public_field_definition",
                      "field_definition", "ambient_declaration", "decorated_definition", "parenthesized_expression",
                      "as_expression", "satisfies_expression", "return_statement"});
}

// `def f(): pass  # uneffect:...` is not about the next function.
bool trails_code(const Directive& directive, Node root) {
  if (!directive.next || directive.next.line() == directive.line || directive.column <= directive.next.column())
    return false;
  std::string_view text(root.text().data() - root.begin(), root.end()), line;
  for (int number = 0; number < directive.line; ++number) line = take_line(text);
  return line.substr(directive.column - 1).starts_with('#') &&
         !trimmed(without_byte_order_mark(line.substr(0, directive.column - 1))).empty();
}

Variable* lookup(const Op& op) {
  for (const Scope* scope = op.scope; scope; scope = scope->outer) {
    if (const auto found = scope->variables.find(op.name); found != scope->variables.end()) return found->second;
  }
  return nullptr;
}

}  // namespace

void Arguments::add(const Op* value, std::string_view keyword) {
  values.push_back(value);
  keywords.push_back(keyword);
}

Builder::Builder(Module& module, const Table& table, const Tsconfig& config)
    : module_(module),
      table_(table),
      config_(config),
      function_(&module.functions.emplace_back(Function{"<module>", module.source.root(), &module})),
      scope_(&module.scopes.emplace_back(Scope{nullptr, function_})) {
  for (const Directive& directive : module.directives) {
    if (directive.name == "effect")
      bounds_.emplace(
          directive.next && !trails_code(directive, module.source.root()) ? directive.next.begin() : SIZE_MAX,
          &directive);
    if (directive.name != "module_effect") continue;
    if (directive.within != module.source.root())
      fail("{}:{}:{}: `module_effect` belongs at the top level", shown(module.path), directive.line, directive.column);
    add_bound(*function_, directive);
  }
}

Op* Builder::emit(Kind kind, Node node, std::string_view name, std::vector<const Op*> in) {
  Op& op = module_.ops.emplace_back(Op{kind, node, name, std::move(in)});
  op.function = function_;
  op.scope = scope_;
  op.guard = guard_;
  return function_->ops.emplace_back(&op);
}

Op* Builder::constant(Node node, Atom::Kind kind, std::string_view name) {
  Op* op = emit(Kind::Constant, node, name);
  op->constant = kind;
  return op;
}

Op* Builder::text(Node node) {
  std::optional<std::string> found = text_of(node);
  return found ? constant(node, Atom::Kind::Text, kept(std::move(*found))) : scalar(node);
}

Op* Builder::container(Node node, std::string_view type, const std::vector<const Op*>& elements) {
  Op* made = object(node, type);
  for (const Op* element : elements) define(node, made, kAny, element, false);
  return made;
}

Op* Builder::array(Node node, const Arguments& items) {
  const bool apart = items.values.size() <= kIndexes.size() && std::ranges::count(items.keywords, kAny) == 0;
  Op* made = object(node, "Array");
  for (size_t i = 0; i < items.values.size(); ++i) define(node, made, apart ? kIndexes.at(i) : kAny, items.values[i]);
  return made;
}

Op* Builder::assign(Node node, std::string_view name, const Op* value) {
  Op* op = emit(Kind::Write, node, name, {value});
  Node statement = node.parent().parent();
  if (statement.is("expression_statement")) statement = statement.parent();
  op->shadows = node.role() == "left" && statement && statement == function_->node.field("body");
  return op;
}

Op* Builder::declare(Node node, std::string_view name, const Op* value, bool hoisted) {
  Scope* scope = scope_;
  while (hoisted && scope->outer && scope->outer->function == function_) scope = scope->outer;
  Variable*& variable = scope->variables[name];
  if (!variable) variable = &module_.variables.emplace_back(Variable{name, function_});
  Op* op = assign(node, name, value);
  op->declares = true;
  return op;
}

Op* Builder::member(Node node, const Op* base, std::string_view name, const Op* key) {
  return emit(Kind::Member, node, name, {base, key});
}

Op* Builder::store(Node node, const Op* base, std::string_view name, const Op* value, const Op* key) {
  return emit(Kind::Store, node, name, {base, value, key});
}

Op* Builder::define(Node node, const Op* base, std::string_view name, const Op* value, bool shadows) {
  Op* op = store(node, base, name, value);
  op->declares = true;
  op->shadows = shadows;
  return op;
}

Op* Builder::call(Node node, const Op* callee, const Op* receiver, const Arguments& arguments) {
  const bool named = callee->kind == Kind::Read || callee->kind == Kind::Member;
  Op* op = emit(Kind::Call, node, named ? callee->name : "", {callee, receiver});
  op->in.insert(op->in.end(), arguments.values.begin(), arguments.values.end());
  op->keywords = arguments.keywords;
  return op;
}

Op* Builder::call_method(Node node, const Op* receiver, std::string_view name, const Arguments& arguments,
                         const Op* owner) {
  Op* callee = member(node, owner ? owner : receiver, name);
  callee->called = true;
  return call(node, callee, receiver, arguments);
}

const Op* Builder::implicit(Node node, std::string_view methods, const Op* receiver, const Op* argument) {
  if (receiver->kind != Kind::Constant) emit(Kind::Implicit, node, methods, {receiver, argument});
  return receiver;
}

std::string_view Builder::decorate(Node decorator, const Op* callee, const Arguments& more) {
  Arguments arguments{{constant(decorator, Atom::Kind::Builtin, "<body>")}, {""}};
  for (const Op* value : more.values) arguments.add(value);
  return declare(decorator, decorator.text(), call(decorator, callee, nullptr, arguments))->name;
}

Op* Builder::import(Node node, const std::optional<fs::path>& file, std::string name) {
  if (!file) return constant(node, Atom::Kind::Builtin, kept(std::move(name)));
  Op* op = emit(Kind::Import, node, kept(std::move(name)));
  op->variable = &module_.variables.emplace_back(Variable{op->name, &module_.functions.front()});
  module_.imports.emplace_back(op, *file);
  return op;
}

void Builder::inherit(Node node, const Op* type, const Op* base) {
  const Op *own = instance(node, type), *inherited = instance(node, base);
  define(node, type, kDelegate, base);
  define(node, own, kDelegate, inherited);
  define(node, inherited, kSubclasses, own);
}

Op* Builder::function(Node node, std::string name, const Body& body) {
  const bool is_named = !name.empty();
  if (!is_named) name = function_->outer ? function_->name + ".<anonymous>" : "<anonymous>";
  Function& made = module_.functions.emplace_back(Function{std::move(name), node, &module_, function_});
  made.is_named = is_named;
  for (const size_t offset : std::exchange(carried_, {})) take_bound(made, offset);
  for (Node at = node; !bounds_.empty() && (at == node || introduces_function(at)); at = at.parent())
    take_bound(made, at.begin());
  // Ruby's `private def`.
  if (node.parent().is("argument_list") && is_named) take_bound(made, node.parent().parent().begin());
  Op* op = emit(Kind::Function, node);
  op->target = &made;
  Function* outer = std::exchange(function_, &made);
  const Guard* guard = std::exchange(guard_, nullptr);
  block(body);
  function_ = outer;
  guard_ = guard;
  return op;
}

Op* Builder::new_class(Node node, std::string name) {
  Function& made = module_.functions.emplace_back(Function{std::move(name), node, &module_, function_});
  made.is_class = true;
  Op* op = emit(Kind::Function, node);
  op->target = &made;
  return op;
}

void Builder::keep_fields(Node node, const Op* type, const std::vector<std::string_view>& names,
                          std::string_view prefix) {
  Op* made = emit(Kind::Function, node);
  Function& body = module_.functions.emplace_back(Function{"<fields>", node, &module_, function_});
  body.is_constructor = body.is_implied = true;
  made->target = &body;
  Function* outer = std::exchange(function_, &body);
  const Op* self = parameter(node, "self", nullptr, Variable::kSelf);
  for (const std::string_view name : names)
    define(node, self, kept(std::string(prefix).append(name)), parameter(node, name, nullptr, next_position()), false);
  function_ = outer;
  define(node, instance(node, type), kConstructor, made);
}

const Op* Builder::parameter(Node node, std::string_view name, const Op* type, int position, bool rest) {
  Variable& variable = module_.variables.emplace_back(Variable{name, function_, position, rest});
  function_->parameters.push_back(&variable);
  Op* op = emit(Kind::Parameter, node, name, {type && rest ? member(node, type, kAny) : type});
  op->variable = &variable;
  return rest ? container(node, position == Variable::kByKeyword ? "Dict" : "Array", {op}) : op;
}

int Builder::next_position() const {
  return static_cast<int>(
      std::ranges::count_if(function_->parameters, [](const Variable* one) { return one->position >= 0; }));
}

void Builder::block(const Body& body) {
  scope_ = &module_.scopes.emplace_back(Scope{scope_, function_});
  body();
  scope_ = scope_->outer;
}

void Builder::guarded(Guard guard, const Body& body) {
  guard.outer = guard_;
  guard_ = &module_.guards.emplace_back(std::move(guard));
  body();
  guard_ = guard_->outer;
}

void Builder::carry_bound(Node node) {
  for (Node at = node; at == node || introduces_function(at); at = at.parent()) carried_.push_back(at.begin());
}

void Builder::take_bound(Function& function, size_t offset) {
  const auto [first, last] = bounds_.equal_range(offset);
  for (auto entry = first; entry != last; ++entry) add_bound(function, *entry->second);
  bounds_.erase(first, last);
}

void Builder::add_bound(Function& function, const Directive& directive) const try {
  std::vector<Allowance> allowances = parse_bound(directive.text);
  if (function.bound && function.bound->allowances.empty() != allowances.empty()) fail("`none` stands alone");
  if (!function.bound) function.bound = Bound{{}, directive.line, directive.column};
  for (Allowance& allowance : allowances) {
    check_spelling(allowance);
    function.bound->allowances.push_back(std::move(allowance));
  }
} catch (const Error& error) {
  fail("{}:{}:{}: {}", shown(module_.path), directive.line, directive.column, error.what());
}

void Builder::resolve_names() {
  for (Op& op : module_.ops) {
    if (op.kind != Kind::Read && op.kind != Kind::Write) continue;
    op.variable = lookup(op);
    if (!op.variable) continue;
    op.variable->is_read |= op.kind == Kind::Read;
    op.variable->is_captured |= op.variable->owner != op.function;
  }
  // After `items = [...items]`, the name no longer stands for the argument.
  std::unordered_map<const Variable*, Variable*> latest;
  for (Op& op : module_.ops) {
    if (!op.variable || op.variable->is_captured) continue;
    if (op.kind == Kind::Write && op.shadows) latest[op.variable] = &module_.variables.emplace_back(*op.variable);
    if (const auto found = latest.find(op.variable); found != latest.end()) op.variable = found->second;
  }
}

void Builder::finish() {
  if (!bounds_.empty()) {
    const Directive& stray = *bounds_.begin()->second;
    fail("{}:{}:{}: `effect` must stand directly before a function; for top-level code, write `module_effect`",
         shown(module_.path), stray.line, stray.column);
  }
  resolve_names();
  if (!module_.source.root().has_error()) return;
  for (Function& function : module_.functions) {
    if (!function.node.has_error() || function.is_class) continue;
    function_ = &function;
    emit(Kind::Unparsed, function.node);
  }
}

std::optional<fs::path> first_file(const std::vector<fs::path>& candidates) {
  for (const fs::path& candidate : candidates) {
    std::error_code absent;
    if (fs::is_regular_file(candidate, absent)) return fs::canonical(candidate);
  }
  return std::nullopt;
}

}  // namespace understudy::effects
