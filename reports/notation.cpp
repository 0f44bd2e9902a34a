#include "reports/notation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "bundles/json.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

bool is_identifier(std::string_view text) {
  const auto fits = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); };
  return !text.empty() && text[0] > '9' && std::ranges::all_of(text, fits);
}

// Stops soon after the limit, so that a glimpse of a huge value is cheap.
class Writer {
 public:
  explicit Writer(size_t limit) : limit_(limit) {}

  std::string finish() const { return abridged(out_, limit_); }

  Writer& value(const Value& shown) {
    switch (shown.kind()) {
      case Kind::Null: return put("null");
      case Kind::Bool: return put(shown.boolean() ? "true" : "false");
      case Kind::Int: return put(std::to_string(shown.integer()));
      case Kind::Float: return put(float_text(shown.real()));
      case Kind::String: return quoted(shown.string());
      case Kind::List: return put("[").items(shown.list()).put("]");
      case Kind::Record: return put("{").members(shown.record()).put("}");
      case Kind::Tagged: break;
    }
    return tagged(shown.tag(), shown.payload());
  }

  Writer& members(const Record& record) {
    return each(record, [&](const Member& member) { key(member.key).put(": ").value(member.value); });
  }

  Writer& items(const List& list) {
    return each(list, [&](const Value& item) { value(item); });
  }

  Writer& put(std::string_view text) {
    out_ += text;
    return *this;
  }

 private:
  Writer& tagged(Tag tag, const Value& payload) {
    const auto entry = [&](const Value& pair) { value(pair.list()[0]).put(" => ").value(pair.list()[1]); };
    const auto symbol_entry = [&](const Member& member) { put(":").key(member.key).put(" => ").value(member.value); };
    switch (tag) {
      case Tag::Int: return bare(payload);
      case Tag::BigInt: return bare(payload).put("n");
      case Tag::Decimal: return put("decimal(").bare(payload).put(")");
      case Tag::Rational: return put("fraction(").bare(payload).put(")");
      case Tag::Time: return put("time(").bare(payload).put(")");
      case Tag::Bytes: return put("b\"").put(escaped_bytes(reachable(payload.string()), "\\\"")).put("\"");
      case Tag::Unicode: return put("u").value(payload);
      case Tag::Symbol: return put(":").key(payload.string());
      case Tag::Undefined: return put("undefined");
      case Tag::Tuple: return put("(").items(payload.list()).put(payload.list().size() == 1 ? ",)" : ")");
      case Tag::Set: return put("set{").items(payload.list()).put("}");
      case Tag::Iterator: return put("iterator").value(payload);
      case Tag::Map: return put("map{").each(payload.list(), entry).put("}");
      case Tag::Symbols:
        return put(payload.record().empty() ? "{=>" : "{").each(payload.record(), symbol_entry).put("}");
      case Tag::Typed: return bare(payload.list()[0]).put("(").value(payload.list()[1]).put(")");
      case Tag::Object: return put("<").bare(payload["class"]).put(" ").value(payload["fields"]).put(">");
      case Tag::Ref:
        put("<").bare(payload.find("subject") ? payload["subject"] : "object").put(" #").value(payload["id"]);
        if (payload.find("fields")) put(" ").value(payload["fields"]);
        return put(">");
      case Tag::Callback: return put("<callback ").value(payload).put(">");
      case Tag::Block: return put("<block ").value(payload).put(">");
      case Tag::Opaque: break;
    }
    return put("<opaque ").value(payload).put(">");
  }

  template <typename Items, typename Write>
  Writer& each(const Items& all, Write write) {
    for (const auto& item : all) {
      if (out_.size() > limit_) break;
      if (&item != all.data()) put(", ");
      write(item);
    }
    return *this;
  }

  Writer& quoted(std::string_view text) { return put("\"").put(escaped(reachable(text), "\\\"")).put("\""); }
  Writer& key(std::string_view text) { return is_identifier(text) ? put(reachable(text)) : quoted(text); }
  Writer& bare(const Value& text) {
    return text.is(Kind::String) ? put(escaped(reachable(text.string()), "\\")) : value(text);
  }

  // A character that this splits lies past the limit.
  std::string_view reachable(std::string_view text) const { return text.substr(0, std::min(text.size(), limit_) + 4); }

  std::string out_;
  size_t limit_;
};

std::string name_in(const Value& request, std::string_view key) {
  return request[key].is(Kind::String) ? visible(request[key].string()) : "";
}

// What else bears on a call, such as what callbacks answered and what the clock read.
std::string circumstances(const Value& request, size_t limit) {
  if (!request.is(Kind::Record)) return "";
  std::vector<std::string> parts;
  size_t size = 0;
  for (const auto& [key, value] : request.record()) {
    const bool in_call = key == "subject" || key == "op" || key == "on" || key == "args" || key == "kwargs";
    if (in_call || key == "new" || key == "steps" || size > limit) continue;
    size += parts.emplace_back(visible(key) + ": " + notation(value, limit)).size();
  }
  return parts.empty() ? "" : " with " + abridged(joined(parts, ", "), limit);
}

std::string arguments(const Value& args, const Value& kwargs, size_t limit) {
  Writer writer(limit);
  const bool positional = args.is(Kind::List) && !args.list().empty();
  if (positional) writer.items(args.list());
  const Value& keywords = unwrapped(kwargs);
  if (keywords.is(Kind::Record) && !keywords.record().empty()) {
    writer.put(positional ? ", " : "").members(keywords.record());
  }
  return "(" + writer.finish() + ")";
}

// `callee` stands in for a request that names no operation.
std::string request_notation(const std::string& callee, const std::string& subject, const Value& request,
                             size_t limit) {
  const std::string op = name_in(request, "op");
  const std::string own_subject = name_in(request, "subject");
  const std::string object = request.is(Kind::Record) && request.find("on") ? "#" + notation(request["on"], 20) : "";
  std::string text = op.empty() ? callee : (object.empty() ? own_subject : object) + "." + op;
  if (op == "$new")
    text = (object.empty() ? "new " : object + " = new ") + (own_subject.empty() ? subject : own_subject);
  return text + arguments(request["args"], request["kwargs"], limit) + circumstances(request, limit);
}

// The steps of a trace, among which the constructor is the first.
class Trace {
 public:
  Trace(std::string_view name, const Value& input)
      : input_(input), steps_(input["steps"].list()), subject_(visible(name)), made_(input["new"].is(Kind::List)) {
    const std::string last = "." + (steps_.empty() ? "$new" : name_in(steps_.back(), "op"));
    if (subject_.ends_with(last)) subject_.resize(subject_.size() - last.size());
  }

  size_t size() const { return steps_.size() + (made_ ? 1 : 0); }

  std::string step(size_t index, size_t limit) const {
    if (made_ && index == 0) {
      return "new " + subject_ + arguments(input_["new"], input_["kwargs"], limit) + circumstances(input_, limit);
    }
    const std::string text = request_notation("", subject_, steps_[index - (made_ ? 1 : 0)], limit);
    const bool on_object = made_ || name_in(steps_[0], "op") == "$new";
    return text.starts_with('.') && !on_object ? subject_ + text : text;
  }

 private:
  const Value& input_;
  const List& steps_;
  std::string subject_;
  bool made_;
};

}  // namespace

std::string notation(const Value& value, size_t limit) { return Writer(limit).value(value).finish(); }

std::string members_notation(const Record& members, size_t limit) { return Writer(limit).members(members).finish(); }

bool is_about_outcome(const Member& member) {
  return member.key == "from" || member.key == "legacy" || member.key == "replacement";
}

bool is_trace(const Value& input) { return input["steps"].is(Kind::List); }

std::string call_notation(std::string_view name, const Value& input, size_t limit) {
  if (!is_trace(input)) {
    if (!input.is(Kind::Record) && !input.is(Kind::Null)) return visible(name) + " on " + notation(input, limit);
    const std::string text = request_notation(visible(name), visible(name), input, limit);
    return text.starts_with('.') ? visible(name) + text.substr(name_in(input, "op").size() + 1) : text;
  }
  const Trace trace(name, input);
  std::string text;
  for (size_t index = trace.size(); index-- > 0;) {
    if (text.size() > limit / 2) return fmt::format("… {}; {}", counted(index + 1, "step"), text);
    text.insert(0, trace.step(index, limit / 2) + (text.empty() ? "" : "; "));
  }
  return text;
}

std::vector<std::string> call_lines(std::string_view name, const Value& input) {
  constexpr size_t kLastSteps = 10;
  if (!is_trace(input)) return {call_notation(name, input, 1000)};
  const Trace trace(name, input);
  if (trace.size() == 0) return {"no steps"};
  const size_t width = std::to_string(trace.size()).size();
  std::vector<std::string> lines;
  for (size_t index = 0; index < trace.size(); ++index) {
    if (index == 1 && trace.size() > kLastSteps + 2) {
      index = trace.size() - kLastSteps;
      lines.push_back(fmt::format("… {} left out", counted(index - 1, "step")));
    }
    lines.push_back(fmt::format("{:>{}}. {}", index + 1, width, trace.step(index, 200)));
  }
  lines.back() += "  ← differs here";
  return lines;
}

std::string outcome_notation(const Value& observation, size_t limit) {
  if (observation.find("crash")) return "crashes";
  if (observation.find("hang")) return "hangs";
  if (observation.find("contract")) return "must hold";
  if (observation["asserted"] == "returns") return "returns";
  if (observation["asserted"] == "truthy") return observation["return"] == true ? "is truthy" : "is falsy";
  if (observation["error"].find("any") && !observation["error"].find("message")) return "raises an error";
  std::vector<std::string> parts;
  if (const Value* result = observation.find("return")) parts.push_back("returns " + notation(*result, limit));
  if (const Value* error = observation.find("error")) {
    const std::string type = name_in(*error, "type");
    const Value* message = error->find("message");
    parts.push_back("raises " + (type.empty() ? notation(*error, limit) : type));
    if (message && !type.empty()) parts.back() += ": " + notation(*message, limit);
  }
  return parts.empty() ? notation(observation, limit) : joined(parts, ", then ");
}

}  // namespace understudy
