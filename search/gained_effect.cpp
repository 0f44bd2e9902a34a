#include "search/gained_effect.hpp"

#include "bundles/hash.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kIdDigits = 12;

Difference difference_of(const effects::Gain& gain) {
  std::vector<std::string> lines = {"read from the source, not seen in a run"};
  for (const effects::Step& step : gain.chain)
    lines.push_back(fmt::format("{}:{}:{}: {}", shown(step.file), step.line, step.column, step.text));
  const uint64_t fingerprint = hash_of(gain.op + " " + gain.effect);
  const Value before = joined(gain.before, " | ");
  return {.id = to_hex(fingerprint).substr(0, kIdDigits),
          .at = "effects",
          .input = Record{{"args", List{}}},
          .legacy = Record{{"effects", before}},
          .replacement = Record{{"effects", gain.effect}},
          .changes = {{"effects", before, gain.effect}},
          .from = fmt::format("static:{}:{}", shown(gain.chain.back().file), gain.chain.back().line),
          .hint = joined(lines, "\n"),
          .fingerprints = {fingerprint}};
}

}  // namespace

void enter_gain(const effects::Gain& gain, Check& check, WaiverBook& waivers, std::vector<Gap>& gaps) {
  if (gain.is_open) {
    const effects::Step& source = gain.chain.back();
    check.reason =
        fmt::format("{}{}:{}: the replacement has {}, {}; read each value by its name, where it is needed",
                    check.reason ? *check.reason + "\n" : "", shown(source.file), source.line, gain.effect, gain.doubt);
    return;
  }
  if (!gain.doubt.empty()) {
    gaps.push_back(
        {"effects", check.name, "", fmt::format("the replacement has {}, {}", gain.effect, gain.doubt),
         fmt::format("read line {} of {}", gain.chain.back().line, gain.chain.back().file.filename().string())});
    return;
  }
  Difference difference = difference_of(gain);
  const size_t dot = check.name.rfind('.');
  const Call call{check.name.substr(0, dot), check.name.substr(dot + 1)};
  const Waiver* waiver = waivers.covering(call, difference.id, difference.fingerprints[0], false);
  if (waiver) difference.waiver = waiver->id;
  (waiver ? check.waived : check.differences).push_back(std::move(difference));
}

}  // namespace understudy
