#include "bundles/noise.hpp"

#include <algorithm>

#include "bundles/equality.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kMostNoisyLines = 64;

const Value* part_at(const Observation& seen, const Path& path, size_t depth) {
  const Value* part = find(seen, path[0].name);
  for (size_t i = 1; part && i < depth; ++i) {
    const Value& inner = part->is(Tag::Object) ? part->payload()["fields"] : unwrapped(*part);
    const bool item =
        inner.is(Kind::List) && path[i].form == PathStep::Form::Index && std::stoul(path[i].name) < inner.list().size();
    part = item ? &inner.list()[std::stoul(path[i].name)] : inner.find(path[i].name);
  }
  return part;
}

std::pair<Path, std::string> place_and_rule(const Mismatch& mismatch, const Observation& first,
                                            const Observation& second) {
  const auto& [at, a, b, note] = mismatch;
  for (size_t depth = 1; depth < at.size(); ++depth) {
    const Value* x = part_at(first, at, depth);
    const Value* y = part_at(second, at, depth);
    if (!x || !y || !items_of(*x) || !items_of(*y)) continue;
    const Path list(at.begin(), at.begin() + depth);
    if (items_of(*x)->size() != items_of(*y)->size()) return {list, "ignore: true"};
    if (equality_key({Tag::Set, *items_of(*x)}, true) == equality_key({Tag::Set, *items_of(*y)}, true))
      return {list, "unordered: true"};
  }
  if (!a || !b) return {Path(at.begin(), at.end() - (at.size() > 1 ? 1 : 0)), "ignore: true"};
  const bool floats = a->is(Kind::Float) && b->is(Kind::Float);
  if (floats && within(*a, *b, 1e-9)) return {at, "tolerance: 1.0e-9"};
  const bool id =
      at[0].name != "error" && !at[0].name.starts_with("std") && (is_integer(*a) || unwrapped(*a).is(Kind::String));
  return {at, id ? "placeholder: true" : "ignore: true"};
}

// The lines that differ. None if the texts do not line up, or if no line would be left to compare.
std::vector<size_t> noisy_lines(const Mismatch& mismatch) {
  const auto is_text = [](const std::optional<Value>& side) { return side && side->is(Kind::String); };
  if (!is_text(mismatch.legacy) || !is_text(mismatch.replacement)) return {};
  const std::vector<std::string> a = split(mismatch.legacy->string(), '\n');
  const std::vector<std::string> b = split(mismatch.replacement->string(), '\n');
  if (a.size() != b.size()) return {};
  std::vector<size_t> noisy;
  bool any_left = false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) noisy.push_back(i);
    any_left = any_left || (a[i] == b[i] && !a[i].empty());
  }
  // Lines that come in no fixed order may stand in their place by chance.
  const auto moved = [&](size_t i) { return std::ranges::find(b, a[i]) != b.end(); };
  return any_left && noisy.size() <= kMostNoisyLines && std::ranges::none_of(noisy, moved) ? noisy
                                                                                           : std::vector<size_t>();
}

}  // namespace

std::vector<Noise> noise_of(const Mismatch& mismatch, const Observation& first, const Observation& second) {
  auto [path, rule] = place_and_rule(mismatch, first, second);
  const Noise whole{path, any_index(path), rule};
  std::vector<Noise> found;
  for (const size_t line : path.size() == mismatch.at.size() ? noisy_lines(mismatch) : std::vector<size_t>()) {
    Noise& noise = found.emplace_back(Noise{whole.path, whole.general, "ignore: true"});
    noise.path.push_back(PathStep::index(line));
    noise.general.push_back(PathStep::index(line));
  }
  return found.empty() ? std::vector{whole} : found;
}

}  // namespace understudy
