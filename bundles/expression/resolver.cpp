#include "bundles/expression/resolver.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/expression/pattern.hpp"
#include "bundles/expression/quantifier.hpp"

namespace understudy::expressions {
namespace {

using Form = Syntax::Form;

// The end of a message about an unknown name, if one of `known` is near it.
std::string near_miss(std::string_view name, const std::vector<std::string>& known) {
  const std::string hint = suggestion(name, known);
  return hint.ends_with('?') ? hint : "";
}

class Resolver {
 public:
  Resolver(std::string_view text, const std::vector<std::string>& names)
      : text_(text), names_(names), visible_(names) {}

  void visit(Syntax& node) {
    const size_t outer = visible_.size();
    for (const Syntax::Parameter& parameter : node.parameters) visible_.push_back(parameter.name);
    switch (node.form) {
      case Form::Name: return name(node);
      case Form::Call:
      case Form::Method: return call(node);
      case Form::Regex: fail_at(text_, node.begin, "a regular expression is no value; write /.../.test(text)");
      case Form::Forall:
      case Form::Exists:
        visible_.push_back(node.name);
        if (!node.type.empty() && std::ranges::count(quantifier_types(), node.type) == 0) {
          unknown(node.begin, "type", node.type, suggestion(node.type, quantifier_types()));
        }
        break;
      default: break;
    }
    for (Syntax& operand : node.operands) visit(operand);
    visible_.resize(outer);
  }

 private:
  [[noreturn]] void unknown(size_t offset, std::string_view noun, std::string_view name, std::string_view hint) const {
    fail_at(text_, offset, fmt::format("unknown {} \"{}\"{}", noun, name, hint));
  }

  void name(Syntax& node) const {
    if (std::ranges::count(names_, node.name) != 0) return;
    if (const Value* constant = find(constants(), node.name)) {
      node.form = Form::Literal;
      node.value = *constant;
      return;
    }
    if (find_builtin(Form::Call, node.name) != nullptr) {
      fail_at(text_, node.begin, fmt::format("{0} is a function; call it as {0}(...)", node.name));
    }
    std::vector<std::string> known = visible_;
    known.insert(known.end(), {"true", "false", "null", "undefined"});
    for (const Member& constant : constants()) known.push_back(constant.key);
    const std::string hint = near_miss(node.name, known);
    unknown(node.begin, "name", node.name, hint.empty() ? suggestion(node.name, visible_) : hint);
  }

  void compile(Syntax& regex) const {
    try {
      regex.pattern = std::make_shared<const Pattern>(regex.name, regex.value.string());
    } catch (const Error& error) {
      fail_at(text_, regex.begin, error.what());
    }
  }

  // `x.total()` may read a record's member, which only a value can show. A slip of the pen is still refused here.
  void check_unknown_method(const Syntax& node) const {
    const Syntax* root = node.operands.data();
    while (root->form == Form::Member || root->form == Form::Method) root = root->operands.data();
    const bool bare = node.operands.size() == 1;
    const std::string hint = near_miss(node.name, builtin_names(Form::Method));
    const bool of_self = root->form == Form::Name && root->name == "self";
    if (bare && (hint.empty() || of_self || node.name == "size")) return;
    unknown(text_.find(node.name, node.operands[0].end), "method", node.name, hint);
  }

  void call(Syntax& node) {
    node.builtin = find_builtin(node.form, node.name);
    const bool method = node.form == Form::Method;
    if (method && node.operands[0].form == Form::Regex && node.builtin != nullptr &&
        node.builtin->choices[0].first == Receiver::Regex) {
      compile(node.operands[0]);
    } else if (method) {
      visit(node.operands[0]);
    }
    if (node.builtin == nullptr) {
      if (method) return check_unknown_method(node);
      std::vector<std::string> known = builtin_names(Form::Call);
      known.insert(known.end(), {"forall", "exists"});
      unknown(node.begin, "function", node.name, near_miss(node.name, known));
    }
    const std::span<Syntax> arguments = std::span(node.operands).subspan(method ? 1 : 0);
    // Methods that share a name take functions and patterns in the same places.
    const Builtin& builtin = *node.builtin->choices[0].second;
    const bool spread = std::ranges::count(arguments, Form::Spread, &Syntax::form) != 0;
    const auto fits = [&](const auto& choice) { return count_fault(*choice.second, arguments.size()).empty(); };
    if (!spread && !(method && arguments.empty()) && std::ranges::none_of(node.builtin->choices, fits)) {
      fail_at(text_, node.begin, count_fault(builtin, arguments.size()));
    }
    if (spread && builtin.parameters.find_first_of("fFrR") != std::string_view::npos) {
      fail_at(text_, node.begin, fmt::format("the arguments of {} cannot be spread", node.name));
    }
    for (size_t i = 0; i < arguments.size(); ++i) argument(arguments[i], parameter_letter(builtin, i), node.name);
  }

  void argument(Syntax& node, char letter, std::string_view callee) {
    if (letter == 'f' && node.form == Form::Name && find_builtin(Form::Call, node.name) != nullptr) wrap(node);
    const char found = node.form == Form::Arrow ? 'f' : (node.form == Form::Regex ? 'r' : 'v');
    if (found != (letter | 0x20) && !(found == 'v' && (letter == 'F' || letter == 'R'))) {
      const char* wanted = letter == 'f'   ? "a function such as x => x"
                           : letter == 'r' ? "a regular expression"
                                           : "a value";
      fail_at(text_, node.begin, fmt::format("{} takes {} here", callee, wanted));
    }
    return node.form == Form::Regex ? compile(node) : visit(node);
  }

  // Turns the `Number` of `xs.map(Number)` into `x => Number(x)`.
  void wrap(Syntax& node) const {
    const size_t slot = visible_.size() - names_.size();
    if (slot >= kMaxBoundVariables) return;
    Syntax call{.form = Form::Call, .begin = node.begin, .end = node.end, .name = std::exchange(node.name, "")};
    call.slots_read = uint64_t{1} << slot;
    call.operands.push_back(
        {.form = Form::Variable, .begin = node.begin, .end = node.end, .slot = slot, .slots_read = call.slots_read});
    node.form = Form::Arrow;
    node.slot = slot;
    node.parameters.emplace_back();
    node.operands.push_back(std::move(call));
  }

  std::string_view text_;
  const std::vector<std::string>& names_;
  std::vector<std::string> visible_;  // the names, then the variables that are bound
};

}  // namespace

void resolve(Syntax& root, std::string_view text, const std::vector<std::string>& names) {
  Resolver(text, names).visit(root);
}

}  // namespace understudy::expressions
