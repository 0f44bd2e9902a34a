// The Builder's blocks, branches, loops and errors.
#include <algorithm>
#include <set>

#include "sources/directives.hpp"
#include "sources/ir/builder.hpp"
#include "sources/ir/setting.hpp"

namespace understudy::ir {
namespace {

using Kind = Statement::Kind;

constexpr size_t kMaxVariables = 200'000;

// Whether control may reach the block's end. `left` gains the labels that it may leave for.
bool may_end(const Block& block, std::set<Label>& left) {
  return std::ranges::all_of(block, [&](const Statement& each) {
    if (each.kind == Kind::Leave) left.insert(each.label);
    if (each.kind == Kind::Leave || each.kind == Kind::Return || each.kind == Kind::Raise) return false;
    if (each.kind == Kind::If && each.values[0]->op == Op::Constant && each.values[0].is(Sort::Bool)) {
      return may_end(each.values[0]->value.boolean() ? each.body : each.otherwise, left);
    }
    const bool first = may_end(each.body, left), second = may_end(each.otherwise, left);
    if (each.kind == Kind::Labelled || each.kind == Kind::Loop) {
      return left.contains(each.label) || (first && each.kind == Kind::Labelled);
    }
    return first || second;
  });
}

}  // namespace

bool Builder::is_reached() const {
  std::set<Label> left;
  return may_end(*block_, left);
}

Statement& Builder::add(Kind kind, std::vector<Expr> values) {
  std::ranges::for_each(values, require_current);
  return block_->emplace_back(Statement{.kind = kind, .place = sources().place_of(node_), .values = std::move(values)});
}

void Builder::add_unsupported(const Unsupported& problem) {
  const Setting<Node> at(node_, problem.node ? problem.node : node_);
  add(Kind::Unsupported).text = problem.what;
}

void Builder::guarded(const Body& body) {
  try {
    if (slots_.size() > kMaxVariables) unsupported({}, "a function this large");
    if (body) body();
  } catch (const Unsupported& problem) {
    add_unsupported(problem);
  }
}

Block Builder::nested(const Body& body) {
  Block block;
  const Setting<Block*> within(block_, &block);
  guarded(body);
  return block;
}

void Builder::scoped(const Body& body) {
  const Setting<Scope> inner(scope_, scope_);
  body();
}

void Builder::note(Node node) {
  std::vector<Comment> comments = node.comments();
  if (comments.empty()) return;
  Statement& made = add(Kind::Note);
  made.comments = std::move(comments);
  made.scope = scope_;
}

void Builder::statement(Node node, const Body& body) {
  const Setting<Node> at(node_, node);
  note(node);
  const bool is_first = node.parent().begin() != node.begin() || node.parent().is("block");
  if (!sources().is_for_contracts || !is_first || !has_directive(node.comments(), "skip")) guarded(body);
}

void Builder::when(const Expr& condition, const Body& then, const Body& otherwise) {
  if (!condition.is(Sort::Bool)) unsupported({}, "a condition that is " + describe(condition.type()));
  Block first = nested(then), second = nested(otherwise);
  Statement& made = add(Kind::If, {condition});
  made.body = std::move(first);
  made.otherwise = std::move(second);
}

Expr Builder::inlined(const std::function<void(const std::function<void(const Expr&)>&)>& body) {
  const Var result = add_variable("", {});
  std::vector<Identity> identities;
  bool may_be_new = false;
  labelled([&](Label end) {
    body([&](const Expr& value) {
      function_.variables[result].type = join(type_of(result), value.type());
      identities.insert(identities.end(), value->identities.begin(), value->identities.end());
      may_be_new |= is_reference(value.type()) && value->identities.empty();
      add(Kind::Assign, {value}).variables = {result};
      leave(end);
    });
  });
  if (may_be_new && !identities.empty()) identities.emplace_back();
  return value_of(result, std::move(identities));
}

Expr Builder::choose(const Expr& condition, const Yield& then, const Yield& otherwise) {
  if (condition->op == Op::Constant && condition.is(Sort::Bool))
    return condition->value.boolean() ? then() : otherwise();
  return inlined([&](const auto& give) {
    when(
        condition, [&] { give(then()); }, [&] { give(otherwise()); });
  });
}

Expr Builder::split(const Expr& value, const std::function<Expr(const Expr&)>& with) {
  if (value.is(Sort::Never)) return value;
  if (!value.is(Sort::Union)) return with(value);
  const std::vector<Type> shapes = shapes_of(value.type());
  const std::function<Expr(size_t)> from = [&](size_t at) {
    const Yield narrowed = [&] { return with(make(Op::Narrow, shapes[at], {value})); };
    if (at + 1 == shapes.size()) return narrowed();
    return choose(has_shape(value, shapes[at]), narrowed, [&] { return from(at + 1); });
  };
  return from(0);
}

Expr Builder::split(const Expr& a, const Expr& b, const std::function<Expr(const Expr&, const Expr&)>& with) {
  return split(a, [&](const Expr& left) { return split(b, [&](const Expr& right) { return with(left, right); }); });
}

void Builder::labelled(const std::function<void(Label)>& body) {
  const Label label = labels_++;
  Block block = nested([&] { body(label); });
  Statement& made = add(Kind::Labelled);
  made.label = label;
  made.body = std::move(block);
}

void Builder::loop(const std::function<void(Label)>& body) {
  Scope scope = scope_;
  std::vector<int> changes;
  for (const Slot& slot : slots_) changes.push_back(slot.storage->changes);
  labelled(body);
  // The next pass changes these again, after whatever this one did to share them.
  for (Var variable = 0; variable < std::ssize(changes); ++variable) {
    if (slots_[variable].storage->changes != changes[variable]) note_change(variable);
  }
  block_->back().kind = Kind::Loop;
  block_->back().scope = std::move(scope);
}

void Builder::leave(Label label) { add(Kind::Leave).label = label; }

void Builder::raise(const Expr& type, const Expr& message) {
  if (!type.is(Sort::String)) unsupported({}, "raising an error of a computed type");
  add(Kind::Raise, {type, message});
}

void Builder::raise_if(const Expr& condition, std::string_view type, std::string_view message) {
  when(condition, [&] { raise(text(type), text(message)); });
}

void Builder::attempt(const Body& body, const std::function<void(const Expr&, const Expr&)>& handler) {
  const Var type = add_variable("", front_end_->text), message = add_variable("", front_end_->text);
  Block tried = nested(body), handled = nested([&] { handler(value_of(type), value_of(message)); });
  Statement& made = add(Kind::Try);
  made.variables = {type, message};
  made.body = std::move(tried);
  made.otherwise = std::move(handled);
}

void Builder::undefined_if(const Expr& condition, std::string why) {
  when(condition, [&] { add(Kind::Undefined).text = std::move(why); });
}

void Builder::hazard_if(const Expr& condition, std::string what) {
  if (sources().is_for_contracts) when(condition, [&] { add(Kind::Note).text = std::move(what); });
}

void Builder::unsupported_if(const Expr& condition, std::string what) {
  when(condition, [&] { add_unsupported({{}, std::move(what)}); });
}

}  // namespace understudy::ir
