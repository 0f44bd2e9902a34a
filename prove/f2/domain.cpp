#include "prove/f2/domain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bundles/json.hpp"
#include "prove/f2/value_spaces.hpp"

namespace understudy {
namespace {

constexpr size_t kSpareAnswers = 8;
constexpr size_t kMostUsualSteps = 6;
constexpr uint64_t kRichest = 1 << 20;

// One call of each operation in the domain, from which the others take all but their arguments and answers.
struct Patterns {
  std::vector<Call> calls;
  bool opens = false;                  // the first makes the object that the others are called on
  std::map<std::string, List> errors;  // for each operation, the answers that were errors
  // For each operation and number of arguments, the keywords that came with so many.
  std::map<std::string, std::map<size_t, List>> keywords;
};

Patterns patterns_in(const Ground& ground) {
  Patterns patterns;
  const auto opens = [](const Example& seed) { return seed.trace && seed.steps[0].call.op == kNew; };
  const auto binds = [](const Example& seed) { return seed.trace && !seed.steps[0].call.binds.empty(); };
  auto model = std::ranges::find_if(ground.seeds, opens);
  if (model == ground.seeds.end()) model = std::ranges::find_if(ground.seeds, binds);
  patterns.opens = model != ground.seeds.end();
  std::optional<int64_t> object;
  std::string subject = ground.subject;
  if (patterns.opens) {
    const Call& opening = patterns.calls.emplace_back(model->steps[0].call);
    object = opens(*model) ? opening.on : opening.binds[0].integer();
    for (const Step& step : model->steps) subject = step.call.on == object ? step.call.subject : subject;
  }
  for (const Example& seed : ground.seeds) {
    for (const auto& [call, seen, noise] : seed.steps) {
      patterns.keywords[call.name()][call.args.size()].emplace_back(call.kwargs);
      List& errors = patterns.errors[call.name()];
      for (const Value& answer : call.answers) {
        if (answer.find("error") && errors.size() < 2 && std::ranges::count(errors, answer) == 0)
          errors.push_back(answer);
      }
      if (call.op == kNew || call.subject != subject || call.on.has_value() != object.has_value()) continue;
      auto known = std::ranges::find(patterns.calls, call.name(), &Call::name);
      if (known == patterns.calls.end()) known = patterns.calls.insert(known, {call.subject, call.op, object});
      if (known->reads.empty()) known->reads = call.reads;
      known->take = std::max(known->take, call.take);
    }
  }
  for (Call& call : patterns.calls) {
    call.args.clear();
    call.kwargs.clear();
    call.answers.clear();
    provide_for(call);
  }
  return patterns;
}

struct Bounds {
  size_t size, steps;
  uint64_t richness;
};

// A call is drawn as [pattern, [args, kwargs], answers...].
class Combinations {
 public:
  Combinations(const Inventor& inventor, const Patterns& patterns, const Palette& palette, const Scope& scope,
               const Bounds& bounds)
      : values(palette, scope, bounds.size, bounds.richness), inventor_(inventor), patterns_(patterns) {
    std::vector<Space> calls;
    for (size_t i = 0; i < patterns.calls.size(); ++i) {
      if (calls.emplace_back(calls_like(i)).size() > 0) operations.insert(patterns.calls[i].name());
    }
    if (!inventor.ground().traces) {
      space = calls[0];
      return;
    }
    const Space opening = patterns.opens ? calls[0].lists(1, 1) : Space::product({});
    if (patterns.opens) calls.erase(calls.begin());
    space = Space::product({opening, Space::either(calls).lists(patterns.opens ? 0 : 1, bounds.steps)});
  }

  ValueSpaces values;
  Space space;
  std::set<std::string> operations;

 private:
  Space calls_like(size_t pattern) {
    const Call& call = patterns_.calls[pattern];
    const CallShape& shape = inventor_.shape(call);
    const bool alone = !inventor_.ground().traces;
    const std::string prefix = alone ? "" : call.op + ".";
    const List& errors = patterns_.errors.at(call.name());
    const std::map<size_t, List>& keywords = patterns_.keywords.at(call.name());
    std::vector<Space> args;
    std::vector<Space> by_count;
    for (size_t count = 0; count <= shape.args.size(); ++count) {
      // A parameter that one call names, another may pass by position.
      if (shape.kwargs.parts.empty() ? count >= shape.fewest_args : keywords.contains(count)) {
        std::vector<const Value*> seen;
        for (const Value& named : keywords.lower_bound(count)->second) seen.push_back(&named);
        by_count.push_back(Space::product(
            {Space::product(args), values.records(shape_of(seen, shape.kwargs.slot), prefix + "kwargs")}));
      }
      if (count < shape.args.size())
        args.push_back(values.of(shape.args[count], fmt::format("{}args[{}]", prefix, count), alone));
    }
    std::vector<Space> parts{Space::ranked({pattern}), Space::either(by_count)};
    // An error comes before the other answers, so the first call gets it.
    if (!errors.empty()) parts.emplace_back(std::vector<List>{List(1), errors});
    for (const Shape& answered : shape.answers.parts) {
      const Value to = parse_json(answered.key.substr(1));
      const std::string place = fmt::format("{}answers[{}]", prefix, answered.key.substr(1));
      parts.push_back(values.of(answered, place).mapped([to](Value result) {
        return Record{{"to", to}, {"return", std::move(result)}};
      }));
    }
    return Space::product(parts);
  }

  const Inventor& inventor_;
  const Patterns& patterns_;
};

void add_call(Example& example, const Patterns& patterns, List& drawn) {
  Call& call = example.steps.emplace_back(Step{patterns.calls[drawn[0].integer()]}).call;
  call.args = std::move(drawn[1].list()[0].list());
  call.kwargs = std::move(drawn[1].list()[1].record());
  if (drawn.size() == 2) return;
  std::ranges::copy_if(drawn.begin() + 2, drawn.end(), std::back_inserter(call.answers),
                       [](const Value& answer) { return !answer.is(Kind::Null); });
  provide_for(call);
}

// Fewer values give way to longer inputs, down to two at each place.
Bounds fitted(const Scope& scope, bool traces, const std::function<bool(const Bounds&)>& fits) {
  Bounds bounds{scope.size.value_or(kUsualSize), scope.steps.value_or(scope.size.value_or(kUsualSize)), 2};
  const bool free_steps = traces && !scope.steps && !scope.size;
  while (!scope.size && bounds.size > 1 && !fits(bounds)) --bounds.size;
  while (free_steps && bounds.steps > 1 && !fits(bounds)) --bounds.steps;
  while (free_steps && bounds.steps < kMostUsualSteps && fits({bounds.size, bounds.steps + 1, 3})) ++bounds.steps;
  bounds.richness = 1;
  for (uint64_t more = kRichest; more > 0; more /= 2) {
    if (fits({bounds.size, bounds.steps, bounds.richness + more})) bounds.richness += more;
  }
  return bounds;
}

}  // namespace

void provide_for(Call& call) {
  if (Value* clock = find(call.reads, "clock"); clock && clock->is(Kind::List)) {
    for (Value& reading : clock->list()) reading = reading.is(Kind::Int) ? reading.integer() / 1000 * 1000 : reading;
  }
  List last;
  for (const Value& answer : call.answers) {
    std::erase_if(last, [&](const Value& earlier) { return earlier["to"] == answer["to"]; });
    last.push_back(answer);
  }
  for (const Value& answer : last) call.answers.insert(call.answers.end(), kSpareAnswers, answer);
}

uint64_t Domain::size() const {
  uint64_t size = 0;
  for (const Region& region : regions) size += region.space.size();
  return std::min(size, Space::kCountless);
}

Example Domain::at(uint64_t index) const {
  auto region = regions.begin();
  for (; index >= region->space.size(); ++region) index -= region->space.size();
  Example example = region->example(region->space.at(index));
  example.from = "generated";
  return example;
}

Domain domain_of(const Inventor& inventor, const Scope& scope, uint64_t calls) {
  const Ground& ground = inventor.ground();
  const Palette palette(inventor, scope);
  const Patterns patterns = patterns_in(ground);
  const Bounds bounds = fitted(scope, ground.traces, [&](const Bounds& tried) {
    const uint64_t size = Combinations(inventor, patterns, palette, scope, tried).space.size();
    return size <= calls / (ground.traces ? tried.steps + 1 : 1);
  });
  const Combinations all(inventor, patterns, palette, scope, bounds);
  const auto example_of = [patterns, traces = ground.traces](Value drawn) {
    Example example{.trace = traces};
    if (!traces) add_call(example, patterns, drawn.list());
    for (size_t part = 0; traces && part < 2; ++part) {
      for (Value& call : drawn.list()[part].list()) add_call(example, patterns, call.list());
    }
    return example;
  };
  Domain domain{{{all.space, example_of}}, {{"size", bounds.size}, {"depth", scope.depth}}, all.operations};
  if (ground.traces) {
    domain.statement.push_back({"steps", bounds.steps});
    domain.statement.push_back({"sequences_of", List(all.operations.begin(), all.operations.end())});
  }
  if (!scope.sets_values() && (all.values.thinned() || ground.traces || (!scope.size && all.values.cuts_lengths())))
    add_surroundings(domain, inventor, palette, scope, calls / 2);
  std::ranges::move(all.values.statement(), std::back_inserter(domain.statement));
  return domain;
}

}  // namespace understudy
