#include "bundles/compare.hpp"

#include <algorithm>
#include <charconv>

#include "bundles/asserted.hpp"
#include "bundles/equality.hpp"
#include "bundles/matching.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

// Distinctness across calls is checked among this many ids at a time, which keeps replay's memory constant.
constexpr size_t kRememberedIds = 100'000;

std::string identity_key(const Value& value) { return equality_key(value, false); }

std::optional<Value> copy_of(const Value* value) { return value ? std::optional(*value) : std::nullopt; }

// A further field of a subject's instance is no more a difference than a further method is.
Value only_keys_of(const Value& legacy, Value fields) {
  if (fields.is(Kind::Record))
    std::erase_if(fields.record(), [&](const Member& member) { return !legacy.find(member.key); });
  return fields;
}

class Walk {
 public:
  Walk(const Comparison& how, const std::vector<std::string>& noise, Identities& identities)
      : how_(how), identities_(identities) {
    for (const std::string& path : noise) noise_.push_back(parse_path(path));
  }

  Outcome observations(const Step& step, const Observation& replacement) {
    const Observation& legacy = step.seen;
    for (const char* failure : {"crash", "hang"}) {
      if (const Value* cause = find(replacement, failure)) return {{{{PathStep::key(failure)}, std::nullopt, *cause}}};
    }
    const Value* raised = find(legacy, "error");
    const Value* also_raised = find(replacement, "error");
    if (raised && also_raised) {
      errors(*raised, *also_raised);
    } else if (raised || also_raised) {
      return {{{{PathStep::key("error")}, copy_of(raised), copy_of(also_raised)}}};
    }
    const auto member = [&](const char* key, const Value* otherwise) {
      const Value* a = find(legacy, key);
      const Value* b = find(replacement, key);
      if (a || b) at(PathStep::key(key), a ? a : otherwise, b ? b : otherwise);
    };
    static const Value no_calls = List();
    static const Value no_text = "";
    member("return", nullptr);
    member("calls", &no_calls);
    if (find(legacy, "state")) member("state", nullptr);
    static const Value no = false;
    if (how_.same_language) member("async", &no);
    if (!outcome_.mismatches.empty() && outcome_.mismatches.back().at[0].name == "async")
      outcome_.mismatches.back().note = "if the callers change too, list the operation in adapter.yml";
    if (how_.same_language) unawaited(find(legacy, "unawaited"), find(replacement, "unawaited"));
    others(find(legacy, "others"), find(replacement, "others"));
    for (const char* stream : {"stdout", "stderr"}) {
      if (how_.observes || find(legacy, stream)) member(stream, &no_text);
    }
    if (how_.observes || find(legacy, "changed"))
      arguments(step.call, find(legacy, "changed"), find(replacement, "changed"));
    return std::move(outcome_);
  }

 private:
  void errors(const Value& a, const Value& b) {
    const auto mapped = a["type"].is(Kind::String) ? how_.errors.find(a["type"].string()) : how_.errors.end();
    const auto names_it = [&](const std::string& type) { return b["type"] == type; };
    if (mapped == how_.errors.end() || std::ranges::none_of(mapped->second, names_it))
      at(PathStep::key("error"), &a, &b);
  }

  // To wait where the legacy did not is no difference.
  void unawaited(const Value* a, const Value* b) {
    if (!b || !b->is(Kind::List)) return;
    static const Value yes = true, no = false;
    for (const Value& index : b->list()) {
      if (!index.is(Kind::Int) || (a && a->is(Kind::List) && std::ranges::count(a->list(), index) > 0)) continue;
      path_ = {PathStep::key("calls"), PathStep::index(index.integer())};
      at(PathStep::key("awaited"), &yes, &no);
    }
    path_.clear();
  }

  // A server reports none, nor does a replacement that was not given the object or did not hand it out.
  void others(const Value* a, const Value* b) {
    if (!a || !b || !a->is(Kind::List) || !b->is(Kind::List)) return;
    for (const Value& one : a->list()) {
      const auto same = std::ranges::find(b->list(), one["object"], [](const Value& any) { return any["object"]; });
      if (same == b->list().end() || !one["object"].is(Tag::Ref)) continue;
      const size_t before = outcome_.mismatches.size();
      at(PathStep::key("state"), one.find("state"), same->find("state"));
      for (size_t i = before; i < outcome_.mismatches.size(); ++i)
        outcome_.mismatches[i].note = "of an object that the call was given or handed out";
    }
  }

  // A side that did not change an argument still has it as it was passed.
  void arguments(const Call& call, const Value* a, const Value* b) {
    if (!a && !b) return;
    path_.push_back(PathStep::key("changed"));
    const auto argument = [&](const std::string& key) {
      size_t index = 0;
      const bool positional = std::from_chars(key.data(), key.data() + key.size(), index).ec == std::errc();
      const Value* passed = !how_.same_arguments       ? nullptr
                            : !positional              ? find(call.kwargs, key)
                            : index < call.args.size() ? &call.args[index]
                                                       : nullptr;
      const auto after = [&](const Value* side) { return side && side->find(key) ? side->find(key) : passed; };
      at(positional ? PathStep::index(index) : PathStep::key(key), after(a), after(b));
    };
    for (const Value* side : {a, b}) {
      if (!side || !side->is(Kind::Record)) continue;
      for (const Member& member : side->record()) {
        if (side == a || !a || !a->find(member.key)) argument(member.key);
      }
    }
    path_.pop_back();
  }

  bool ruled(bool Rule::*effect, bool (*test)(const Path&, const Path&)) const {
    return std::ranges::any_of(how_.rules, [&](const Rule& rule) { return rule.*effect && test(rule.path, path_); });
  }

  bool is_noise() const {
    return std::ranges::any_of(noise_, [&](const Path& noise) { return matches(noise, path_); });
  }

  // Whether two texts differ only in lines that are noise, or that a rule ignores.
  bool lines_agree(const Value& a, const Value& b) {
    if ((noise_.empty() && how_.rules.empty()) || !a.is(Kind::String) || !b.is(Kind::String)) return false;
    const std::vector<std::string> x = split(a.string(), '\n'), y = split(b.string(), '\n');
    bool agree = x.size() == y.size() && x.size() > 1;
    for (size_t i = 0; agree && i < x.size(); ++i) {
      if (x[i] == y[i]) continue;
      path_.push_back(PathStep::index(i));
      const auto names_line = [&](const Path& path) {
        return !path.empty() && path.back().form == PathStep::Form::Index && matches(path, path_);
      };
      agree = std::ranges::any_of(noise_, names_line) ||
              std::ranges::any_of(how_.rules, [&](const Rule& rule) { return rule.ignore && names_line(rule.path); });
      path_.pop_back();
    }
    return agree;
  }

  void differ(const Value* a, const Value* b, std::string note = "") {
    outcome_.mismatches.push_back({path_, copy_of(a), copy_of(b), std::move(note)});
  }

  void at(PathStep step, const Value* a, const Value* b) {
    path_.push_back(std::move(step));
    if (ruled(&Rule::ignore, covers)) {
      // The user has said that this does not count.
    } else if (is_noise() && ((a && b) || path_.size() == 1)) {
      outcome_.noise = outcome_.noise || (path_.size() == 1 && path_[0].name == "return");
    } else if (a && b) {
      ruled(&Rule::placeholder, matches) ? placeholder(*a, *b) : values(*a, *b);
    } else {
      differ(a, b);
    }
    path_.pop_back();
  }

  void placeholder(const Value& a, const Value& b) {
    if (unwrapped(a).is(Kind::Null) || unwrapped(b).is(Kind::Null) || a.is(Tag::Opaque)) return values(a, b);
    if (!identities_.allows(a, b)) return differ(&a, &b, "equal ids must stay equal, and distinct ones distinct");
    if (!trying_) identities_.bind(a, b);
  }

  void values(const Value& whole_a, const Value& whole_b) {
    const Value& a = how_.same_language ? whole_a : across_languages(whole_a);
    const Value& b = how_.same_language ? whole_b : across_languages(whole_b);
    if (a.is(Tag::Opaque)) {
      outcome_.opaque = true;
    } else if (!containers(a, b) && !scalars_equal(a, b) && !lines_agree(a, b)) {
      differ(&whole_a, &whole_b);
    }
  }

  bool scalars_equal(const Value& a, const Value& b) const {
    if (a == b) return true;
    if (is_number(a) && is_number(b)) {
      const bool alike = !how_.same_language || type_name(a) == type_name(b) || looks_whole(a, b);
      const auto tolerates = [&](const Rule& rule) {
        return rule.tolerance && covers(rule.path, path_) && within(a, b, *rule.tolerance);
      };
      if (alike && std::ranges::any_of(how_.rules, tolerates)) return true;
      if (!how_.same_language && compare_numbers(a, b) == 0) return true;
    } else if (!a.is(Kind::Tagged) || !b.is(Kind::Tagged)) {
      return false;
    }
    return equality_key(a, how_.same_language) == equality_key(b, how_.same_language);
  }

  // JavaScript writes a whole float as an integer, so 1 is as near to 1.001 as 1.0 is. But 1 is still not 1.0.
  static bool looks_whole(const Value& a, const Value& b) {
    return !a.is(Kind::Tagged) && !b.is(Kind::Tagged) && compare_numbers(a, b) != 0;
  }

  // Compares what two containers of one sort hold. False if they are not such a pair.
  bool containers(const Value& a, const Value& b) {
    if (a.is(Kind::List) && b.is(Kind::List)) {
      ruled(&Rule::unordered, matches) ? unordered(a.list(), b.list()) : ordered(a.list(), b.list());
    } else if (a.is(Kind::Record) && b.is(Kind::Record)) {
      records(a.record(), b.record());
    } else if (is_table(a) && is_table(b) && (a.kind() == b.kind() || !how_.same_language)) {
      records(entries(a), entries(b));
    } else if (has_fields(a) && has_fields(b)) {
      const auto renamed = how_.classes.find(type_name(a));
      const bool same_class = a.kind() == b.kind() ? type_name(a) == type_name(b) : !how_.same_language;
      if (!same_class && (renamed == how_.classes.end() || renamed->second != type_name(b))) return false;
      records(*members_of(a), *members_of(b));
    } else if (!how_.same_language && items_of(a) && items_of(b) && ruled(&Rule::unordered, matches)) {
      unordered(*items_of(a), *items_of(b));
    } else {
      return a.is(Kind::Tagged) && b.is(a.tag()) && payloads(a.tag(), a.payload(), b.payload());
    }
    return true;
  }

  bool payloads(Tag tag, const Value& a, const Value& b) {
    switch (tag) {
      case Tag::Set: unordered(a.list(), b.list()); return true;
      case Tag::Tuple:
      case Tag::Iterator:
      case Tag::Symbols: return containers(a, b);
      case Tag::Typed:
        if (a.list()[0] != b.list()[0]) return false;
        values(a.list()[1], b.list()[1]);
        return true;
      case Tag::Ref:
        if (a["id"] != b["id"]) return false;
        // A server may leave the fields out; the calls on the object still check it.
        if (a.find("fields") && b.find("fields")) values(a["fields"], only_keys_of(a["fields"], b["fields"]));
        return true;
      default: return false;
    }
  }

  static bool has_fields(const Value& value) { return value.is(Kind::Record) || value.is(Tag::Object); }
  static bool is_table(const Value& value) { return value.is(Kind::Record) || value.is(Tag::Map); }

  // A table as a record. A key that is no string is named by its equality key, in a form that no string key has.
  Record entries(const Value& table) {
    if (table.is(Kind::Record)) return table.record();
    Record members;
    for (const Value& pair : table.payload().list()) {
      const Value& key = how_.same_language ? pair.list()[0] : across_languages(pair.list()[0]);
      outcome_.opaque = outcome_.opaque || holds(key, Tag::Opaque);
      members.push_back(
          {key.is(Kind::String) ? key.string() : kValueKey + equality_key(key, how_.same_language), pair.list()[1]});
    }
    return members;
  }

  static PathStep step_to(const std::string& key) {
    if (!key.starts_with(kValueKey)) return PathStep::key(key);
    const bool index = key.find_first_not_of("0123456789", 1) == std::string::npos;
    return {index ? PathStep::Form::Index : PathStep::Form::Key, key.substr(1)};
  }

  void records(const Record& a, const Record& b) {
    const std::vector<size_t> partners = pair_by_key(a, b);
    std::vector<bool> paired(b.size());
    for (size_t i = 0; i < a.size(); ++i) {
      if (partners[i] != kUnpaired) paired[partners[i]] = true;
      at(step_to(a[i].key), &a[i].value, partners[i] == kUnpaired ? nullptr : &b[partners[i]].value);
    }
    for (size_t j = 0; j < b.size(); ++j) {
      if (!paired[j]) at(step_to(b[j].key), nullptr, &b[j].value);
    }
  }

  void ordered(const List& a, const List& b) {
    for (size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
      at(PathStep::index(i), i < a.size() ? &a[i] : nullptr, i < b.size() ? &b[i] : nullptr);
    }
  }

  // Pairs the items up, and then compares the pairs in the legacy's order. What is left over is paired as it comes.
  void unordered(const List& a, const List& b) {
    const auto fits = [&](size_t i, size_t j) {
      Outcome before = std::exchange(outcome_, {});
      const bool was_trying = std::exchange(trying_, true);
      at(PathStep::index(i), &a[i], &b[j]);
      trying_ = was_trying;
      return std::exchange(outcome_, std::move(before)).mismatches.empty();
    };
    std::vector<size_t> partners = pair_equal(a, b, how_.same_language);
    const bool loosened = !noise_.empty() || !how_.classes.empty() || !how_.rules.empty();
    if (loosened && a.size() == b.size()) pair_remaining(partners, fits);
    std::vector<size_t> spare = unpaired(partners, b.size());
    std::ranges::reverse(spare);
    for (size_t i = 0; i < a.size(); ++i) {
      if (partners[i] == kUnpaired && !spare.empty()) {
        partners[i] = spare.back();
        spare.pop_back();
      }
      at(PathStep::index(i), &a[i], partners[i] == kUnpaired ? nullptr : &b[partners[i]]);
    }
    for (size_t i = a.size(); !spare.empty(); spare.pop_back()) at(PathStep::index(i++), nullptr, &b[spare.back()]);
  }

  static constexpr char kValueKey = '\xFF';

  const Comparison& how_;
  Identities& identities_;
  std::vector<Path> noise_;
  Path path_;
  Outcome outcome_;
  bool trying_ = false;
};

}  // namespace

std::vector<Rule> rules_of(std::string_view name, std::vector<Rule> rules) {
  std::erase_if(rules, [&](const Rule& rule) { return !applies_to(rule.op, name); });
  return rules;
}

bool Comparison::has_placeholders() const { return std::ranges::any_of(rules, &Rule::placeholder); }

bool Identities::allows(const Value& legacy, const Value& replacement) const {
  const Value* known = replacement_for(legacy);
  if (known && identity_key(*known) != identity_key(replacement)) return false;
  const auto owner = backward_.find(identity_key(replacement));
  return owner == backward_.end() || owner->second == identity_key(legacy);
}

void Identities::bind(const Value& legacy, const Value& replacement) {
  forward_.emplace(identity_key(legacy), replacement);
  backward_.emplace(identity_key(replacement), identity_key(legacy));
}

const Value* Identities::replacement_for(const Value& legacy) const {
  const auto found = forward_.find(identity_key(legacy));
  return found == forward_.end() ? nullptr : &found->second;
}

void Identities::keep_only_distinctness() {
  if (!forward_.empty()) forward_ = {};
  if (backward_.size() > kRememberedIds) backward_.clear();
}

Outcome compare(const Step& legacy, const Observation& replacement, const Comparison& how, Identities& identities) {
  if (find(legacy.seen, kAsserted)) {
    if (Value(legacy.seen) == Value(replacement)) return {};
    // An assertion has no answers for an external, so nothing that follows such a call can be judged.
    if (find(replacement, "calls")) return {.noise = true};
    return compare(conceded(legacy, replacement, how.errors), replacement, how, identities);
  }
  return Walk(how, legacy.noise, identities).observations(legacy, replacement);
}

}  // namespace understudy
