#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/check/effects.hpp"

namespace understudy {

using namespace effects;

namespace {

// A parameter that was renamed is still the one that it was.
std::string as_before(std::string path, const std::vector<std::string>& now, const std::vector<std::string>& before) {
  const std::string root = path.substr(0, path.find('.'));
  const size_t at = std::ranges::find(now, root) - now.begin();
  if (at < now.size() && now.size() == before.size() && std::ranges::count(before, root) == 0)
    path.replace(0, root.size(), before[at]);
  return path;
}

}  // namespace

EffectBaseline::EffectBaseline(const CheckOptions& options) : options_(options) {
  if (options.baseline.empty()) return;
  const std::string text = read_file(options.baseline);
  try {
    const Value document = parse_json(without_byte_order_mark(text));
    for (const Value& row : document["functions"].list()) {
      Entry& entry = stored_[{row["file"].string(), row["name"].string(), row["occurrence"].integer()}];
      for (const Value& effect : row["effects"].list())
        std::ranges::move(parse_bound(effect.string()), std::back_inserter(entry.effects));
      for (const Value& call : row["unknown"].list()) entry.unknown.insert(call.string());
      for (const Value& name : row["parameters"].list()) entry.parameters.push_back(name.string());
    }
  } catch (const std::bad_variant_access&) {
    fail("{}: this is no effect baseline; make one with --write-effect-baseline", shown(options.baseline));
  } catch (const Error& error) {
    fail("{}: {}", shown(options.baseline), error.what());
  }
}

std::vector<Diagnostic> EffectBaseline::add(const Analysis& analysis, const Function& function) {
  if (options_.baseline.empty() && options_.new_baseline.empty()) return {};
  const fs::path& path = function.module->path;
  const std::string file = path.lexically_relative(options_.root);
  const int64_t occurrence = ++seen_[{file, function.name}];
  const auto nearest = stored_.lower_bound({file, "", 0});
  const bool has_file = nearest != stored_.end() && std::get<0>(nearest->first) == file;
  const auto entry = stored_.find({file, function.name, occurrence});
  const Entry before = entry == stored_.end() ? Entry() : entry->second;
  const std::string lacks = has_file ? "lacks" : "lacks (it lists no file " + file + ")";
  std::vector<Diagnostic> gained;
  std::set<std::string> texts;
  std::vector<std::string> parameters;
  for (const Variable* one : function.parameters) {
    if (one->position != Variable::kSelf && one->name != "&") parameters.emplace_back(one->name);
  }
  for (const Fact* fact : analysis.facts(function)) {
    if (fact->kind != Fact::Kind::Effect) continue;
    const std::string text = fact->effect.text();
    Effect effect = fact->effect;
    if (effect.name == "Mutate" && !effect.scopes.empty())
      effect.scopes[0] = as_before(effect.scopes[0], parameters, before.parameters);
    const auto allows = [&](const Allowance& one) {
      return fit(effect, one, path) == Fit::Yes || one.effects()[0].text() == text;
    };
    if (!texts.insert(text).second || std::ranges::any_of(before.effects, allows)) continue;
    gained.push_back(diagnostic_of(analysis, *fact, Diagnostic::Severity::Violated, "effect-baseline",
                                   fmt::format("{} has {}, which the baseline {}", function.name, text, lacks)));
  }
  const std::set<std::string> unknown = analysis.unknown_calls(function);
  for (const std::string& call : unknown) {
    if (before.unknown.contains(call) || before.unknown.contains(as_before(call, parameters, before.parameters)))
      continue;
    gained.push_back(
        {Diagnostic::Severity::Violated,
         "effect-baseline",
         {path, function.node.line(), function.node.column(),
          fmt::format("{} reaches an unknown call that the baseline {}: {}", function.name, lacks, call)}});
  }
  lines_.push_back(to_json(Record{{"file", file},
                                  {"name", function.name},
                                  {"occurrence", occurrence},
                                  {"parameters", Value::from_strings(parameters)},
                                  {"effects", Value::from_strings({texts.begin(), texts.end()})},
                                  {"unknown", Value::from_strings({unknown.begin(), unknown.end()})}}));
  return options_.baseline.empty() ? std::vector<Diagnostic>() : gained;
}

void EffectBaseline::write() const {
  if (options_.new_baseline.empty()) return;
  std::vector<std::string> lines = lines_;
  std::ranges::sort(lines);
  replace_file(options_.new_baseline, "{\"functions\": [\n" + joined(lines, ",\n") + "\n]}\n");
}

}  // namespace understudy
