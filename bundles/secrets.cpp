#include "bundles/secrets.hpp"

#include <algorithm>
#include <map>

#include "bundles/credentials.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kNetworkDigits = 4;
constexpr std::string_view kHashed = "<secret ";

std::string digest(std::string_view secret) {
  Sha256 sum;
  sum.add(secret);
  return sum.finish();
}

std::string hashed(std::string_view secret) { return std::string(kHashed) + digest(secret).substr(0, 16) + ">"; }

void for_each_input(Example& example, const std::function<void(Value&)>& visit) {
  for (auto& [call, seen, noise] : example.steps) {
    for (Value& argument : call.args) visit(argument);
    for (Member& member : call.kwargs) visit(member.value);
    for (Value& answer : call.answers) visit(answer);
  }
}

// The Luhn sum of what is written as a card number, or -1.
int card_sum(std::string_view text) {
  int sum = 0, count = 0;
  for (auto c = text.rbegin(); c != text.rend(); ++c) {
    if (*c == ' ' || *c == '-') continue;
    if (*c < '0' || *c > '9') return -1;
    const int weighted = (*c - '0') * (1 + count++ % 2);
    sum += weighted / 10 + weighted % 10;
  }
  return count >= 13 && count <= 19 && text.back() >= '0' ? sum : -1;
}

std::string lookalike(std::string_view secret) {
  const std::string seed = digest(secret);
  std::string text(secret.substr(0, scheme_length(secret)));
  for (const char32_t c : code_points(secret.substr(text.size()))) {
    const uint64_t draw = hash_of(seed, text.size());
    const bool digit = c >= '0' && c <= '9';
    const bool upper = c >= 'A' && c <= 'Z';
    const bool other_letter = (c >= 'a' && c <= 'z') || c > 127;
    text += static_cast<char>(digit ? '1' + draw % 9 : upper ? 'A' + draw % 26 : other_letter ? 'a' + draw % 26 : c);
  }
  // A card number keeps its network, and passes or fails its check as it did.
  if (const int sum = card_sum(secret); sum >= 0) {
    text.replace(0, kNetworkDigits, secret.substr(0, kNetworkDigits)).back() = '0';
    text.back() = static_cast<char>('0' + (sum % 10 + 10 - card_sum(text) % 10) % 10);
  }
  return text;
}

// A symbol or bytes in one language may be a string in another, and both sides must be treated alike.
const Value* text_in(const Value& value) {
  const Value* inner = &unwrapped(value);
  if (inner->is(Tag::Symbol) || inner->is(Tag::Bytes) || inner->is(Tag::Unicode)) inner = &inner->payload();
  return inner->is(Kind::String) ? inner : nullptr;
}

// What the item before it calls an item: ["--password", X] and ["Authorization", X].
Naming naming_in(const List& items, size_t index) {
  const Value* word = index > 0 && items[index].kind() >= Kind::String ? text_in(items[index - 1]) : nullptr;
  const Value* item = word ? text_in(items[index]) : nullptr;
  return item ? naming_of_next(word->string(), item->string(), items.size() == 2) : Naming::Ordinary;
}

bool holds_secret(std::string_view text) { return text.size() > 7 && !secrets_within(text).empty(); }

bool is_suspect(const Value& value) {
  switch (value.kind()) {
    case Kind::String: return holds_secret(value.string());
    case Kind::List:
      for (size_t i = 0; i < value.list().size(); ++i) {
        if (is_suspect(value.list()[i]) || naming_in(value.list(), i) != Naming::Ordinary) return true;
      }
      return false;
    case Kind::Record:
      return std::ranges::any_of(value.record(), [](const Member& member) {
        return naming(member.key) != Naming::Ordinary || holds_secret(member.key) || is_suspect(member.value);
      });
    case Kind::Tagged: return value.is(Tag::Map) || is_suspect(value.payload());
    default: return false;
  }
}

class Redactor {
 public:
  Redactor(const Head& head, const SecretListener& listener, bool inputs)
      : head_(head), listener_(listener), inputs_(inputs) {}

  // Replaces the secrets in one member of a call or an observation.
  void redact(Value& value, const Call& call, Path path, Naming named = Naming::Ordinary) {
    if (head_.declared.redactions.empty() && named == Naming::Ordinary && !is_suspect(value)) return;
    call_ = &call;
    path_ = std::move(path);
    value = walk(value, named);
  }

  // Replaces the secrets found so far wherever else they stand.
  void spread(Value& value) const {
    if (replaced_.empty()) return;
    value = rewritten(value, [&](Value part) -> Value {
      if (!part.is(Kind::String)) return part;
      std::string text = part.string();
      for (const auto& [secret, stand_in] : replaced_) {
        if (secret.size() < (text == secret ? kShortestSecret : kShortestEmbedded)) continue;
        for (size_t at = 0; (at = text.find(secret, at)) != text.npos; at += stand_in.size())
          text.replace(at, secret.size(), stand_in);
      }
      return text;
    });
  }

  bool found() const { return !replaced_.empty(); }

 private:
  Value below(PathStep step, const Value& value, Naming named) {
    path_.push_back(std::move(step));
    Value result = walk(value, named);
    path_.pop_back();
    return result;
  }

  Value walk(const Value& value, Naming named) {
    if (value.is(Kind::List)) {
      List items;
      for (size_t i = 0; i < value.list().size(); ++i) {
        const Naming own = named == Naming::Ordinary ? naming_in(value.list(), i) : named;
        items.push_back(below(PathStep::index(i), value.list()[i], own));
      }
      return items;
    }
    if (value.is(Kind::Record)) {
      Record members;
      for (const auto& [key, member] : value.record()) {
        const std::string name = without_embedded(key);
        const bool inherits = named == Naming::Credential && naming(key) == Naming::Ordinary;
        members.push_back(
            {name, below(PathStep::key(name), member, inherits ? Naming::CredentialUnlessWord : naming(key))});
      }
      return members;
    }
    if (!value.is(Kind::Tagged)) return leaf(value, named);
    Value payload = value.payload();
    switch (value.tag()) {
      case Tag::Map:
        for (Value& pair : payload.list()) {
          const Value key = unwrapped(pair.list()[0] = walk(pair.list()[0], Naming::Ordinary));
          const std::string name = key.is(Kind::String) ? key.string() : to_json(key);
          pair.list()[1] = below(PathStep::key(name), pair.list()[1], naming(name));
        }
        break;
      case Tag::Object:
      case Tag::Ref:
        if (Value* fields = find(payload.record(), "fields")) *fields = walk(*fields, Naming::Ordinary);
        break;
      case Tag::Typed: payload.list()[1] = walk(payload.list()[1], named); break;
      case Tag::Int:
      case Tag::BigInt:
      case Tag::Decimal:
      case Tag::Time: return leaf(value, named);
      case Tag::Rational:
      case Tag::Callback:
      case Tag::Block: break;
      default: payload = walk(payload, named);
    }
    return {value.tag(), std::move(payload)};
  }

  Value leaf(const Value& value, Naming named) {
    if (value.is(Kind::Null) || value.is(Kind::Bool) || value == "") return value;
    bool declared = false;
    for (const Redaction& redaction : head_.declared.redactions) {
      if (!applies_to(redaction.op, call_->name()) || !covers(redaction.path, path_)) continue;
      if (redaction.keep) return value;
      declared = true;
    }
    const Value& inner = value.is(Kind::Tagged) ? value.payload() : value;
    const std::string text = inner.is(Kind::String) ? inner.string() : to_json(inner);
    const bool credential = is_credential(named, text) && (!is_number(value) || text.size() >= 12);
    if (!declared && !credential) return value.is(Kind::String) ? without_embedded(text) : value;
    if (!inputs_ && was_passed(value, !declared)) return value;
    const std::string replacement = stand_in(text);
    if (!inputs_ || value.is(Kind::String)) return replacement;
    if (value.is(Tag::Time)) return {Tag::Time, "2000-01-01" + text.substr(std::min<size_t>(text.size(), 10))};
    const double number = std::strtod(replacement.c_str(), nullptr);
    if (value.is(Kind::Tagged)) return {value.tag(), is_number_text(replacement) ? replacement : "1"};
    return value.is(Kind::Int) ? Value::from_digits(replacement) : Value(number);
  }

  // What a call was given is a stand-in already.
  bool was_passed(const Value& value, bool or_within) const {
    const Value& sought = text_in(value) ? *text_in(value) : value;
    bool passed = false;
    const auto look = [&](const Value& part) {
      const bool texts = or_within && part.is(Kind::String) && sought.is(Kind::String);
      passed = passed || (texts ? part.string().find(sought.string()) != std::string::npos : part == value);
    };
    for (const List* values : {&call_->args, &call_->answers}) {
      for (const Value& each : *values) for_each_value(each, look);
    }
    for (const Member& member : call_->kwargs) for_each_value(member.value, look);
    return passed;
  }

  std::string without_embedded(std::string_view text) {
    std::string out;
    for (const auto& [secret, named] : secrets_within(text)) {
      if (named && !inputs_ && was_passed(secret, true)) continue;
      out.append(text.begin(), secret.begin()).append(stand_in(std::string(secret)));
      text = {secret.end(), text.end()};
    }
    return out.append(text);
  }

  std::string stand_in(const std::string& secret) {
    if (listener_) listener_(*call_, path_, secret);
    // A stored hash must go on matching its password.
    if (inputs_) replaced_[digest(secret)] = digest(lookalike(secret));
    return replaced_[secret] = inputs_ ? lookalike(secret) : hashed(secret);
  }

  const Head& head_;
  const SecretListener& listener_;
  bool inputs_;
  const Call* call_ = nullptr;
  Path path_;
  std::map<std::string, std::string> replaced_;
};

}  // namespace

bool redact_inputs(Example& example, const Head& head, const SecretListener& listener) {
  Redactor redactor(head, listener, true);
  for (auto& [call, seen, noise] : example.steps) {
    const Subject* subject = find_subject(head.subjects, call.subject);
    const Operation* operation = subject ? subject->find(call.op) : nullptr;
    for (size_t i = 0; i < call.args.size(); ++i) {
      const Naming named =
          operation && i < operation->parameters.size() ? naming(operation->parameters[i]) : Naming::Ordinary;
      redactor.redact(call.args[i], call, {PathStep::key("args"), PathStep::index(i)}, named);
    }
    for (auto& [key, value] : call.kwargs)
      redactor.redact(value, call, {PathStep::key("kwargs"), PathStep::key(key)}, naming(key));
    for (size_t i = 0; i < call.answers.size(); ++i)
      redactor.redact(call.answers[i], call, {PathStep::key("answers"), PathStep::index(i)});
  }
  if (!redactor.found()) return false;
  for_each_input(example, [&](Value& value) { redactor.spread(value); });
  return true;
}

bool redact_known(Example& example, const Secrets& known) {
  bool found = false;
  const auto replace = [&](Value& value) {
    value = rewritten(value, [&](Value part) -> Value {
      if (!part.is(Kind::String) || is_plain_word(part.string()) || !known.contains(part.string())) return part;
      found = true;
      return lookalike(part.string());
    });
  };
  for_each_input(example, replace);
  return found;
}

bool redact_like(Observation& seen, const Observation& legacy) {
  Secrets stand_ins;
  for (const Member& member : legacy) {
    for_each_value(member.value, [&](const Value& part) {
      if (part.is(Kind::String) && part.string().starts_with(kHashed)) stand_ins.insert(part.string());
    });
  }
  bool found = false;
  for (size_t i = 0; i < seen.size() && !stand_ins.empty(); ++i) {
    seen[i].value = rewritten(seen[i].value, [&](Value part) -> Value {
      if (!part.is(Kind::String) || !stand_ins.contains(hashed(part.string()))) return part;
      found = true;
      return hashed(part.string());
    });
  }
  return found;
}

bool redact_outputs(Observation& seen, const Call& call, const Head& head, const SecretListener& listener) {
  Redactor redactor(head, listener, false);
  for (auto& [key, value] : seen) {
    if (key == "parameters") continue;
    if (key != "others" || !value.is(Kind::List)) {
      redactor.redact(value, call, {PathStep::key(key)});
      continue;
    }
    for (Value& other : value.list()) {
      if (!other["object"].is(Tag::Ref) || !other.find("state")) continue;
      Value& state = *find(other.record(), "state");
      redactor.redact(state, call, {PathStep::key("state")});
      // What hides a subject's state hides it in the calls of other subjects too.
      const Value& subject = other["object"].payload()["subject"];
      const bool foreign = subject.is(Kind::String) && subject != call.subject;
      if (!foreign || head.declared.redactions.empty()) continue;
      Call own = call;
      std::tie(own.subject, own.op) = std::pair(subject.string(), std::string(kNew));
      redactor.redact(state, own, {PathStep::key("state")});
    }
  }
  const Value* parameters = find(seen, "parameters");
  Value* calls = find(seen, "calls");
  for (size_t i = 0; parameters && calls && calls->is(Kind::List) && i < calls->list().size(); ++i) {
    Value& made = calls->list()[i];
    if (!made["to"].is(Kind::String) || !made["args"].is(Kind::List)) continue;
    const Value& names = (*parameters)[made["to"].string()];
    List& args = find(made.record(), "args")->list();
    for (size_t k = 0; names.is(Kind::List) && k < std::min(args.size(), names.list().size()); ++k) {
      const Naming named = names.list()[k].is(Kind::String) ? naming(names.list()[k].string()) : Naming::Ordinary;
      const Path path{PathStep::key("calls"), PathStep::index(i), PathStep::key("args"), PathStep::index(k)};
      if (named != Naming::Ordinary && !to_json(args[k]).starts_with("\"<secret "))
        redactor.redact(args[k], call, path, named);
    }
  }
  for (auto& [key, value] : seen) {
    if (key != "parameters") redactor.spread(value);
  }
  return redactor.found();
}

}  // namespace understudy
