#include "bundles/secrets.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

// Anything shorter is no credential, and is too likely to occur elsewhere by chance.
constexpr size_t kShortestSecret = 4;
constexpr size_t kShortestEmbedded = 8;

const RE2& token_shapes() {
  static const RE2 shapes(
      R"((\b(?:AKIA|ASIA)[A-Z0-9]{16}|\bgh[pousr]_\w{20,}|\bgithub_pat_\w{20,}|\bglpat-[\w-]{20,}|\bnpm_\w{30,})"
      R"(|\bxox[abeprs]-[\w-]{10,}|\b[sr]k_(?:live|test)_\w{10,}|\bsk-[\w-]{20,}|\bAIza[\w-]{35}|\bwhsec_\w{20,})"
      R"(|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*PRIVATE KEY-----)?))"
      R"(|\bBearer ([\w.~+/-]{16,}=*)|://[^/:@\s]*:([^/@\s]+)@)",
      RE2::Latin1);
  return shapes;
}

// Every shape has a long word, a URL or a row of dashes; most text has none, and so skips the pattern.
bool may_hold_token(std::string_view text) {
  size_t run = 0;
  for (const char c : text) {
    run = c > ' ' && c != ',' ? run + 1 : 0;
    if (run >= 10) return true;
  }
  return false;
}

enum class Naming { Ordinary, Credential, CredentialIfRandom };

// By its last words: `db_password` and `apiKey` name credentials, and `tokenizer` and `password_hint` do not.
Naming naming(std::string_view name) {
  static const std::set<std::string, std::less<>> credentials = {
      "password", "passwd",       "passphrase",   "secret",      "authorization", "credential",  "credentials",
      "apikey",   "secretkey",    "accesskey",    "privatekey",  "signingkey",    "accesstoken", "authtoken",
      "apitoken", "refreshtoken", "sessiontoken", "bearertoken", "cardnumber",    "cvv",         "cvc"};
  if (name.size() < 3 || std::string_view("detnlsyrvc").find(static_cast<char>(name.back() | 0x20)) == name.npos) {
    return Naming::Ordinary;
  }
  std::string ending;
  for (size_t at = name.size(); at-- > 0 && ending.size() < 14;) {
    const unsigned char c = name[at];
    if (!std::isalnum(c)) continue;
    ending.insert(ending.begin(), static_cast<char>(std::tolower(c)));
    const unsigned char before = at == 0 ? '_' : name[at - 1];
    if (std::isalnum(before) && !(std::isupper(c) && !std::isupper(before))) continue;
    if (credentials.contains(ending)) return Naming::Credential;
  }
  return ending.ends_with("token") || ending.ends_with("cookie") ? Naming::CredentialIfRandom : Naming::Ordinary;
}

bool looks_random(const std::string& text) {
  const auto has = [&](int (*sort)(int)) {
    return std::ranges::any_of(text, [&](unsigned char c) { return sort(c); });
  };
  return text.size() >= 16 && has(isdigit) && has(isalpha) && !has(isspace);
}

std::string digest(std::string_view secret) {
  Sha256 sum;
  sum.add(secret);
  return sum.finish();
}

std::string lookalike(std::string_view secret) {
  const std::string seed = digest(secret);
  std::string text;
  for (const char32_t c : code_points(secret)) {
    const uint64_t draw = hash_of(seed, text.size());
    const bool digit = c >= '0' && c <= '9';
    const bool upper = c >= 'A' && c <= 'Z';
    const bool other_letter = (c >= 'a' && c <= 'z') || c > 127;
    text += static_cast<char>(digit ? '1' + draw % 9 : upper ? 'A' + draw % 26 : other_letter ? 'a' + draw % 26 : c);
  }
  return text;
}

bool is_suspect(const Value& value) {
  switch (value.kind()) {
    case Kind::String: return holds_token(value.string());
    case Kind::List: return std::ranges::any_of(value.list(), is_suspect);
    case Kind::Record:
      return std::ranges::any_of(value.record(), [](const Member& member) {
        return naming(member.key) != Naming::Ordinary || holds_token(member.key) || is_suspect(member.value);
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
      for (const Value& item : value.list()) items.push_back(below(PathStep::index(items.size()), item, named));
      return items;
    }
    if (value.is(Kind::Record)) {
      Record members;
      for (const auto& [key, member] : value.record()) {
        const std::string name = without_tokens(key);
        members.push_back({name, below(PathStep::key(name), member, naming(key))});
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
    const bool credential = named == Naming::Credential && text.size() >= (is_number(value) ? 12 : kShortestSecret);
    if (!declared && !credential && !(named == Naming::CredentialIfRandom && looks_random(text))) {
      return value.is(Kind::String) ? without_tokens(text) : value;
    }
    if (!inputs_ && was_passed(value)) return value;
    const std::string replacement = stand_in(text);
    if (!inputs_ || value.is(Kind::String)) return replacement;
    if (value.is(Tag::Time)) return {Tag::Time, "2000-01-01" + text.substr(std::min<size_t>(text.size(), 10))};
    const double number = std::strtod(replacement.c_str(), nullptr);
    if (value.is(Kind::Tagged)) return {value.tag(), is_number_text(replacement) ? replacement : "1"};
    return value.is(Kind::Int) ? Value::from_digits(replacement) : Value(number);
  }

  // What a call was given is a stand-in already.
  bool was_passed(const Value& value) const {
    bool passed = false;
    for_each_value(List{call_->args, call_->kwargs, call_->answers},
                   [&](const Value& part) { passed = passed || part == value; });
    return passed;
  }

  std::string without_tokens(const std::string& text) {
    std::string out;
    re2::StringPiece rest(text);
    std::array<re2::StringPiece, 4> groups;
    while (token_shapes().Match(rest, 0, rest.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
      const re2::StringPiece token =
          *std::find_if(groups.begin() + 1, groups.end() - 1, [](auto group) { return !group.empty(); });
      out.append(rest.data(), token.data()).append(stand_in(std::string(token)));
      rest.remove_prefix(token.data() + token.size() - rest.data());
    }
    return out.append(rest.data(), rest.size());
  }

  std::string stand_in(const std::string& secret) {
    if (listener_) listener_(*call_, path_);
    return replaced_[secret] = inputs_ ? lookalike(secret) : "<secret " + digest(secret).substr(0, 16) + ">";
  }

  const Head& head_;
  const SecretListener& listener_;
  bool inputs_;
  const Call* call_ = nullptr;
  Path path_;
  std::map<std::string, std::string> replaced_;
};

}  // namespace

bool holds_token(std::string_view text) {
  return may_hold_token(text) && RE2::PartialMatch({text.data(), text.size()}, token_shapes());
}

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
  for (auto& [call, seen, noise] : example.steps) {
    for (Value& argument : call.args) redactor.spread(argument);
    for (Member& member : call.kwargs) redactor.spread(member.value);
    for (Value& answer : call.answers) redactor.spread(answer);
  }
  return true;
}

bool is_credential(std::string_view name, const std::string& text) {
  const Naming named = naming(name);
  return text.size() >= kShortestSecret &&
         (named == Naming::Credential || (named == Naming::CredentialIfRandom && looks_random(text)));
}

bool redact_outputs(Observation& seen, const Call& call, const Head& head, const SecretListener& listener) {
  Redactor redactor(head, listener, false);
  for (auto& [key, value] : seen) redactor.redact(value, call, {PathStep::key(key)});
  for (auto& [key, value] : seen) redactor.spread(value);
  return redactor.found();
}

}  // namespace understudy
