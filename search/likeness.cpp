#include "search/likeness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bundles/equality.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "search/invent/dictionary.hpp"

namespace understudy {
namespace {

constexpr std::string_view kBroken = "This breaks the contract: ";

// Indexes, and keys that are data rather than the fields of the result's type, do not tell causes apart.
std::string general_place(const Path& path, const Operation& operation) {
  constexpr size_t kDeepest = 6;
  Path general = any_index(Path(path.begin(), path.begin() + std::min(path.size(), kDeepest)));
  const std::string& top = path[0].name;
  for (size_t i = 1; i < general.size(); ++i) {
    const bool fixed = top == "error" || (top == "calls" && i == 2) ||
                       (top == "return" && operation.returns.find(general[i].name + ":") != std::string::npos);
    if (!fixed) general[i] = {PathStep::Form::Any};
  }
  // A cause that moves items about shows at any depth of a nested list.
  while (general.size() > 2 && general.back().form == PathStep::Form::Any &&
         general[general.size() - 2].form == PathStep::Form::Any) {
    general.pop_back();
  }
  return path_text(general);
}

std::string sort_of(const Mismatch& mismatch) {
  const auto& [at, legacy, replacement, note] = mismatch;
  if (at[0].name == "crash" || at[0].name == "hang") return "";
  if (note.starts_with(kBroken)) return note.substr(0, note.find('\n'));
  if (at[0].name == "error" && at.size() == 1)
    return legacy ? "lost " + to_json((*legacy)["type"]) : to_json((*replacement)["type"]);
  if (!legacy || !replacement) return legacy ? "missing" : "extra";
  if (at[0].name == "error" && at[1].name == "type") return to_json(List{*legacy, *replacement});
  if (is_number(*legacy) && is_number(*replacement) && compare_numbers(*legacy, *replacement) != 0) return "number";
  return type_name(*legacy) + " " + type_name(*replacement);
}

bool is_at_length_of_list_around(const Mismatch& mismatch, const Path& place) {
  if ((mismatch.legacy && mismatch.replacement) || mismatch.at.back().form != PathStep::Form::Index) return false;
  return covers(Path(mismatch.at.begin(), mismatch.at.end() - 1), place);
}

std::string rule_hint(const Route& route, const Path& path, std::string_view effect) {
  return fmt::format(
      "add this under `compare:` in boundary.yml, and run `understudy synthesize`:\n- {{ op: {}, path: {}, {} }}",
      to_json(route.name), to_json(path_text(any_index(path))), effect);
}

}  // namespace

std::string difference_id(const Route& route, const std::vector<Mismatch>& mismatches) {
  // When a list has lost or gained an item, the items after it differ too, and that is the same cause.
  const auto length = std::ranges::find_if(
      mismatches, [&](const Mismatch& m) { return is_at_length_of_list_around(m, mismatches[0].at); });
  const Mismatch& telling = length == mismatches.end() ? mismatches[0] : *length;
  const std::string likeness =
      route.name + "\n" + general_place(telling.at, *route.operation) + "\n" + sort_of(telling);
  return to_hex(hash_of(likeness)).substr(0, 12);
}

uint64_t fingerprint(std::string_view input, const std::vector<Mismatch>& mismatches) {
  uint64_t sum = 0;  // so that the order of keys does not count
  for (const auto& [at, legacy, replacement, note] : mismatches) {
    std::string text = path_text(at);
    // What a program last wrote as it failed varies from run to run.
    if (at[0].name != "crash" && at[0].name != "hang") {
      for (const std::optional<Value>& side : {legacy, replacement})
        text += "\n" + (side ? equality_key(*side, true) : "");
    }
    sum += hash_of(text);
  }
  return hash_of(input, sum);
}

Mismatch broken_contract(const std::string& contract, const std::string& cause, const Observation& seen) {
  return {{PathStep::key(seen[0].key)},
          std::nullopt,
          seen[0].value,
          fmt::format("{}{}{}{}", kBroken, contract, cause.empty() ? "" : "\n", cause)};
}

char sort_of_character(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte > 127 ? '\x80' : is_digit(byte) ? '0' : is_upper(byte) ? 'A' : is_lower(byte) ? 'a' : c;
}

std::string skeleton_of(std::string_view text, size_t longest) {
  std::string skeleton;
  for (size_t i = 0; i < text.size() && skeleton.size() < longest; ++i) {
    if (skeleton.empty() || skeleton.back() != sort_of_character(text[i])) skeleton += sort_of_character(text[i]);
  }
  return skeleton;
}

std::string hint_for(const Route& route, const Observation& legacy, const Observation& replacement,
                     const std::vector<Mismatch>& mismatches) {
  const auto& [at, a, b, note] = mismatches[0];
  if (!note.empty() || !a || !b) return note;
  if (at[0].name == "error") {
    const auto name = [](const Observation& side) {
      const Value& type = (*find(side, "error"))["type"];
      return type.is(Kind::String) && type.string().find_first_of(" #{[") == std::string::npos ? type.string()
                                                                                               : to_json(type);
    };
    return fmt::format("If the two errors mean the same, add this to adapter.yml:\nerrors:\n  {}: {}", name(legacy),
                       name(replacement));
  }
  if (a->is(Tag::Object) && (b->is(Tag::Object) || b->is(Kind::Record))) {
    return fmt::format("If the class was renamed, add this to adapter.yml:\nclasses:\n  {}: {}", type_name(*a),
                       type_name(*b));
  }
  if (is_number(*a) && is_number(*b) && (a->is(Kind::Float) || b->is(Kind::Float)) && compare_numbers(*a, *b) != 0) {
    const double gap = std::abs(to_double(*a) - to_double(*b));
    if (gap <= 1e-9) return "If the last digits do not matter, " + rule_hint(route, at, "tolerance: 1.0e-9");
  }
  const Value* old_list = find(legacy, "return");
  const Value* new_list = find(replacement, "return");
  if (at[0].name == "return" && items_of(*old_list) && items_of(*new_list)) {
    const auto as_set = [&](const Value& list) {
      return equality_key({Tag::Set, *items_of(list)}, route.how.same_language);
    };
    if (at.size() > 1 && as_set(*old_list) == as_set(*new_list))
      return "If the order does not matter, " + rule_hint(route, {at[0]}, "unordered: true");
  }
  return "";
}

}  // namespace understudy
