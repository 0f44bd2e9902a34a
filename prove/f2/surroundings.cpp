// The part of a domain that lies around the recorded examples. It reaches the source's constants inside inputs that are
// too large for all combinations to.
#include <algorithm>
#include <array>

#include "prove/f2/domain.hpp"

namespace understudy {
namespace {

constexpr size_t kMostParts = 300;
constexpr size_t kLongestEdited = 24;
constexpr size_t kEnoughExamples = 4;

struct Reach {
  size_t changes, values;
  bool edits;  // a text also has each of its characters replaced
};

// The widest first.
constexpr std::array kReaches = {Reach{2, 200, true},  Reach{2, 200, false}, Reach{1, 200, true},
                                 Reach{1, 200, false}, Reach{1, 30, false},  Reach{1, 6, false}};

bool is_varied(const Value& part) { return part.is(Kind::Bool) || number_in(part) || text_in(part); }

void for_each_varied(Example& example, const Inventor& inventor, const PartVisitor& visit) {
  for (Step& step : example.steps) {
    for_each_part(step.call, inventor.shape(step.call), [&](Value& part, const Shape& of) {
      if (is_varied(part)) visit(part, of);
    });
  }
}

List other_values(const Value& part, const Shape& of, const Palette& palette, const Scope& scope, const Reach& reach) {
  if (part.is(Kind::Bool)) return {!part.boolean()};
  const std::optional<std::u32string> text = text_in(part);
  List values = text ? palette.words(part, of) : palette.numbers(part, of, scope.size.value_or(kUsualSize), false);
  if (text && of.records.empty()) {
    const std::u32string alphabet = palette.alphabet().substr(0, reach.values);
    values.resize(std::min(values.size(), reach.values / 2));
    if (!of.fixed_text) values.push_back(with_text(part, U""));
    for (size_t i = 0; !of.fixed_text && i < alphabet.size(); ++i)
      values.push_back(with_text(part, alphabet.substr(i, 1)));
    values.resize(std::min(values.size(), reach.values));
    for (size_t at = 0; reach.edits && text->size() <= scope.size.value_or(kLongestEdited) && at < text->size(); ++at) {
      for (const char32_t c : alphabet) values.push_back(with_text(part, std::u32string(*text).replace(at, 1, 1, c)));
    }
  } else {
    values.resize(std::min(values.size(), reach.values));
  }
  std::erase(values, part);
  return values;
}

Region around(Example example, const Inventor& inventor, const Palette& palette, const Scope& scope,
              const Reach& reach) {
  std::vector<Space> parts;
  for_each_varied(example, inventor, [&](const Value& part, const Shape& of) {
    parts.emplace_back(std::vector<List>{List(1, part), other_values(part, of, palette, scope, reach)});
  });
  return {Space::product(parts).up_to(reach.changes), [example, &inventor](Value drawn) {
            Example changed = example;
            auto next = drawn.list().begin();
            for_each_varied(changed, inventor, [&](Value& part, const Shape&) { part = std::move(*next++); });
            for (Step& step : changed.steps) provide_for(step.call);
            return changed;
          }};
}

// The inputs of those that the scope allows, the shortest first.
std::vector<Example> examples_within(const Inventor& inventor, const Scope& scope) {
  const size_t most_steps = scope.steps.value_or(scope.size.value_or(SIZE_MAX));
  std::multimap<size_t, Example> by_size;
  for (const Example& seed : inventor.ground().seeds) {
    Example example = inputs_of(seed);
    const size_t opening = example.steps[0].call.op == kNew || !example.trace ? 1 : 0;
    if (example.steps.size() - opening > most_steps) example.steps.resize(opening + most_steps);
    size_t parts = 0;
    size_t longest = 0;
    for (Step& step : example.steps) {
      for_each_part(step.call, inventor.shape(step.call), [&](const Value& part, const Shape& of) {
        ++parts;
        if (part.is(Kind::List) && !of.fixed_list) longest = std::max(longest, part.list().size());
      });
    }
    if (!example.steps.empty() && parts <= kMostParts && longest <= scope.size.value_or(SIZE_MAX))
      by_size.emplace(measure(example).size, example);
  }
  std::vector<Example> examples;
  for (auto& [size, example] : by_size) examples.push_back(std::move(example));
  return examples;
}

}  // namespace

void add_surroundings(Domain& domain, const Inventor& inventor, const Palette& palette, const Scope& scope,
                      uint64_t calls) {
  const std::vector<Example> examples = examples_within(inventor, scope);
  for (const Reach& reach : kReaches) {
    std::vector<Region> regions;
    uint64_t used = 0;
    for (const Example& example : examples) {
      Region region = around(example, inventor, palette, scope, reach);
      used += region.space.size() * example.steps.size();
      if (used > calls) break;
      regions.push_back(std::move(region));
    }
    const size_t enough = &reach == &kReaches.back() ? 1 : reach.changes > 1 ? examples.size() : kEnoughExamples;
    if (regions.empty() || regions.size() < std::min(enough, examples.size())) continue;
    for (size_t i = 0; i < regions.size(); ++i) {
      for (const Step& step : examples[i].steps) domain.operations.insert(step.call.name());
    }
    domain.statement.push_back({"around", Record{{"examples", regions.size()},
                                                 {"changes", reach.changes},
                                                 {"most_values", reach.values},
                                                 {"characters_replaced", reach.edits}}});
    std::ranges::move(regions, std::back_inserter(domain.regions));
    return;
  }
}

}  // namespace understudy
