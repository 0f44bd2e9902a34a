#include "prove/f4/effects.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/effects/analysis.hpp"

namespace understudy::f4 {
namespace {

// "auditLog.write" has "audit", "log" and "write".
std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  for (size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && isupper(name[at]) && islower(name[at - 1])) spaced += ' ';
    spaced += isalnum(name[at]) ? static_cast<char>(tolower(name[at])) : ' ';
  }
  return split(spaced, ' ');
}

List calls_in(const Observation& seen) {
  const Value* calls = find(seen, "calls");
  return calls ? calls->list() : List();
}

bool is_subsequence(const List& part, const List& whole) {
  auto next = part.begin();
  for (const Value& each : whole) next += next != part.end() && *next == each;
  return next == part.end();
}

}  // namespace

Options with_pure_calls(Options options, const Setting& setting, const Pair& pair) try {
  std::map<std::string, bool> is_pure, is_used;
  for (const Half& half : pair.halves) {
    std::optional<effects::Analysis> analysis;
    for (const auto& [callee, type] : half.callees()) {
      if (callee.target.empty()) continue;
      if (!analysis && !effects::family_of(half.file).empty())
        analysis.emplace(std::vector<effects::Input>{{half.file}},
                         effects::Settings{effects::default_table(setting.project.root)});
      std::string name = callee.target == "globalThis" ? callee.operation : callee.name();
      if (name.starts_with("node:")) name.erase(0, name.find(':') + 1);
      is_pure.try_emplace(callee.name(), true).first->second &= analysis && analysis->is_pure(name);
      is_used[callee.name()] |= !type.is(ir::Sort::Never);
    }
  }
  for (const auto& [name, pure] : is_pure) {
    // A declared external is compared, whatever it does.
    const auto is_it = [&, &name = name](const External& one) { return name.starts_with(one.target + "."); };
    if (!pure || std::ranges::any_of(setting.head.declared.externals, is_it)) continue;
    options.pure.push_back(name);
    if (!is_used[name]) options.idle.push_back(name);
  }
  return options;
} catch (const Error&) {
  // A proof needs no directives, so one that is malformed only leaves every call compared.
  return options;
}

bool repeats_pure_calls(const Observation& legacy, const Observation& replacement, const Options& options) {
  std::array<List, 2> pure;
  for (const Role role : kRoles) {
    for (const Value& call : calls_in(role == kLegacy ? legacy : replacement)) {
      if (call["to"].is(Kind::String) && std::ranges::count(options.pure, call["to"].string()) > 0)
        pure[role].emplace_back(List{call["to"], call["args"]});
    }
  }
  const auto lies_in = [](const List& part, const List& whole) {
    return std::ranges::all_of(part, [&](const Value& call) { return std::ranges::count(whole, call) > 0; });
  };
  return pure[0] != pure[1] && lies_in(pure[0], pure[1]) && lies_in(pure[1], pure[0]);
}

std::string_view tag_of(std::string_view callee, bool prints) {
  const std::vector<std::string> words = words_of(callee);
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const bool signs_in = at + 1 < words.size() && is_among(words[at + 1], {"in", "out", "on", "off"});
    prints |= word == "log" ? !signs_in : is_among(word, {"logger", "logging", "console", "syslog", "winston", "pino"});
    if (is_among(word, {"metric", "metrics", "statsd", "telemetry", "prometheus", "analytics"})) return "metrics";
  }
  return prints ? "logging" : "effects";
}

bool is_left_out(std::string_view callee, bool prints, const Options& options) {
  return std::ranges::count(options.idle, callee) > 0 ||
         std::ranges::any_of(options.non_blocking_tags, [&](const std::string& tag) {
           const std::string_view meant = tag == "log" || tag == "logs" ? "logging"
                                          : tag == "metric"             ? "metrics"
                                                                        : std::string_view(tag);
           return meant == tag_of(callee, prints) || (!prints && (callee == tag || callee.starts_with(tag + ".")));
         });
}

void leave_out(Observation& seen, const Options& options) {
  if (is_left_out("", true, options))
    std::erase_if(seen, [](const Member& each) { return each.key.starts_with("std"); });
  List calls = calls_in(seen);
  std::erase_if(calls, [&](const Value& call) {
    return call["to"].is(Kind::String) && is_left_out(call["to"].string(), false, options);
  });
  calls.empty() ? void(take(seen, "calls")) : set(seen, "calls", calls);
}

std::string_view severity(const Observation& legacy, const Observation& replacement) {
  std::array<Observation, 2> both = {legacy, replacement};
  for (Observation& seen : both) leave_out(seen, {.non_blocking_tags = {"logging", "metrics"}});
  const List before = calls_in(both[0]), after = calls_in(both[1]);
  if (before == after) return Value(both[0]) == Value(both[1]) && Value(legacy) != Value(replacement) ? "low" : "";
  return is_subsequence(before, after) || is_subsequence(after, before) ? "medium" : "high";
}

}  // namespace understudy::f4
