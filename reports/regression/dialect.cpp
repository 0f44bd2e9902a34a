#include "reports/regression/dialect.hpp"

#include <fmt/args.h>

#include <algorithm>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/expression/syntax.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

using Form = Syntax::Form;

// In ASCII, so that no editor or encoding changes it.
std::string quoted(const Dialect& dialect, const std::string& text) {
  std::string out = "\"";
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t c = take_code_point(rest).value_or(0xFFFD);
    if (c == '\n' || c == '\t' || c == '"' || c == '\\') {
      out.append("\\").append(1, c == '\n' ? 'n' : c == '\t' ? 't' : static_cast<char>(c));
    } else if (c < ' ' || c > '~' || (c == '#' && !rest.empty() && std::string_view("{$@").find(rest[0]) < 3)) {
      out += dialect.spell("escape", {fmt::format("{:x}", static_cast<uint32_t>(c))});
    } else {
      out += static_cast<char>(c);
    }
  }
  return out + '"';
}

template <typename Items, typename Spell>
std::string listed(const Items& items, const Spell& spell) {
  std::vector<std::string> parts(items.size());
  std::ranges::transform(items, parts.begin(), spell);
  return joined(parts, ", ");
}

std::string tagged(const Dialect& dialect, const Value& value) {
  const Value& payload = value.payload();
  const std::string_view tag = tag_name(value.tag());
  switch (value.tag()) {
    case Tag::Int:
    case Tag::BigInt: return dialect.spell(tag, {payload.string()});
    case Tag::Bytes: return dialect.spell(tag, {quoted(dialect, to_base64(payload.string()))});
    case Tag::Unicode: return dialect.literal(payload);
    case Tag::Ref: return fmt::format("object{}", payload["id"].integer());
    default: return dialect.spell(tag, {dialect.literal(payload)});
  }
}

std::string spelled(const Dialect& dialect, const Syntax& syntax) {
  std::vector<std::string> parts;
  parts.reserve(syntax.operands.size());
  for (const Syntax& operand : syntax.operands) parts.push_back(spelled(dialect, operand));
  const auto member = [&](const std::string& key) { return fmt::format("member({}, {})", parts[0], key); };
  switch (syntax.form) {
    case Form::Literal: return dialect.literal(syntax.value);
    case Form::Name:
      if (syntax.name.find('.') != std::string::npos) break;
      return syntax.name == "self" ? "subject" : syntax.name;
    case Form::Variable: return fmt::format("item{}", syntax.slot);
    case Form::Arrow:
      if (syntax.parameters.size() != 1 || !syntax.parameters[0].path.empty()) break;
      return dialect.spell("arrow", {fmt::format("item{}", syntax.slot), parts[0]});
    case Form::Array: return "[" + joined(parts, ", ") + "]";
    case Form::Record: return "{" + joined(parts, ", ") + "}";
    case Form::Property: return dialect.spell("property", parts);
    case Form::Member: return member(quoted(dialect, syntax.name));
    case Form::Index: return member(parts[1]);
    case Form::OptionalChain: return parts[0];
    case Form::Method:
      if (syntax.operands[0].form == Form::Name && syntax.operands[0].name == "self" && parts.size() == 1)
        return member(quoted(dialect, syntax.name));
      [[fallthrough]];
    case Form::Call: return dialect.spell(fmt::format("{}/{}", syntax.name, parts.size()), parts);
    case Form::Unary:
    case Form::Binary: return dialect.spell(fmt::format("{}/{}", spelling(syntax.op), parts.size()), parts);
    case Form::Conditional: return dialect.spell("?:", parts);
    default: break;
  }
  fail("part of it has no spelling");
}

// Those that the languages agree on, unless a dialect says otherwise.
const std::map<std::string_view, std::string_view>& usual_forms() {
  static const std::map<std::string_view, std::string_view> forms = {{"$int", "{}"},
                                                                     {"$time", "moment({})"},
                                                                     {"true", "true"},
                                                                     {"false", "false"},
                                                                     {"escape", "\\u{{{}}}"},
                                                                     {"statement", "{}"},
                                                                     {"assign", "{} = {}"},
                                                                     {"observe", "observe({})"},
                                                                     {"===/2", "equal({}, {})"},
                                                                     {"!==/2", "!equal({}, {})"},
                                                                     {"</2", "({} < {})"},
                                                                     {"<=/2", "({} <= {})"},
                                                                     {">/2", "({} > {})"},
                                                                     {">=/2", "({} >= {})"},
                                                                     {"+/2", "({} + {})"},
                                                                     {"-/2", "({} - {})"},
                                                                     {"*/2", "({} * {})"},
                                                                     {"//2", "({} / {})"},
                                                                     {"-/1", "(-{})"},
                                                                     {"!/1", "!{}"},
                                                                     {"&&/2", "({} && {})"},
                                                                     {"||/2", "({} || {})"},
                                                                     {"==>/2", "(!{} || {})"},
                                                                     {"<==>/2", "equal({}, {})"},
                                                                     {"?:", "({} ? {} : {})"}};
  return forms;
}

}  // namespace

std::string Dialect::spell(std::string_view form, const std::vector<std::string>& parts) const {
  const auto& table = forms.contains(form) ? forms : usual_forms();
  if (!table.contains(form)) fail("a test in this language cannot write `{}`", form.substr(0, form.rfind('/')));
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  for (const std::string& part : parts) store.push_back(part);
  return fmt::vformat(table.at(form), store);
}

std::string Dialect::literal(const Value& value) const {
  const auto member = [&](const Member& one) { return spell("property", {literal(one.key), literal(one.value)}); };
  switch (value.kind()) {
    case Kind::Null: return spell("null");
    case Kind::Bool: return spell(value.boolean() ? "true" : "false");
    case Kind::Int: return std::to_string(value.integer());
    case Kind::Float: return std::isfinite(value.real()) ? float_text(value.real()) : spell(float_text(value.real()));
    case Kind::String: return quoted(*this, value.string());
    case Kind::List: return "[" + listed(value.list(), [&](const Value& item) { return literal(item); }) + "]";
    case Kind::Record: return "{" + listed(value.record(), member) + "}";
    case Kind::Tagged: break;
  }
  return tagged(*this, value);
}

std::string Dialect::expression(const Expression& expression) const try {
  return spelled(*this, expression.syntax());
} catch (const Error& error) {
  fail("it needs `{}`, and {}", expression.text(), error.what());
}

}  // namespace understudy
