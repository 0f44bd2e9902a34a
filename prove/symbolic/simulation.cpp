#include "prove/symbolic/simulation.hpp"

#include <algorithm>

namespace understudy::symbolic {
namespace {

using Fate = Prediction::Fate;
using Recursions = std::vector<std::shared_ptr<const Recursion>>;

// Short of the 1,000 levels that Python allows.
constexpr size_t kMaxDepth = 900;
// Fuel alone does not bound the time: a pass may work on a string or a number that grows.
constexpr std::chrono::milliseconds kLongestRun{1000};

struct Unfinished : smt::TooLarge {
  explicit Unfinished(Fate fate) : TooLarge("the run is too long"), fate(fate) {}
  Fate fate;
};

class Simulator {
 public:
  Simulator(Recursions recursions, const smt::Assignment& inputs, size_t fuel)
      : recursions_(std::move(recursions)), inputs_(inputs), fuel_(fuel) {}

  // False if a stop was reached.
  bool walk(const Steps& steps, smt::Evaluator& evaluate) {
    for (const auto& step : steps) {
      if (const Stop* stop = std::get_if<Stop>(&step)) {
        if (!evaluate.holds(stop->when)) continue;
        prediction.stop = *stop;
        return false;
      }
      if (const Event* event = std::get_if<Event>(&step)) {
        if (evaluate.holds(event->when)) record(*event, evaluate);
      } else if (!repeat(*std::get<std::shared_ptr<const Loop>>(step), evaluate)) {
        return false;
      }
    }
    return true;
  }

  std::optional<Value> define(const smt::Node& input, const List& arguments, std::map<std::string, Value>& known) {
    const auto is_its = [&](const auto& each) { return input.name.starts_with(each->name + " "); };
    const auto recursion = std::ranges::find_if(recursions_, is_its);
    if (recursion == recursions_.end()) return std::nullopt;
    const std::string key = key_of(input, arguments);
    if (!known.contains(key)) call(**recursion, arguments, known);
    return known.at(key);
  }

  void attach(smt::Evaluator& evaluate) {
    evaluate.define = [this, known = std::map<std::string, Value>()](const smt::Node& input,
                                                                     const List& arguments) mutable {
      return define(input, arguments, known);
    };
  }

  Prediction prediction;
  List calls;

 private:
  void spend(size_t depth) {
    if (depth > kMaxDepth) throw Unfinished(Fate::Deep);
    if (++prediction.work > fuel_) throw Unfinished(Fate::Long);
    if (prediction.work % 256 == 0 && std::chrono::steady_clock::now() > end_) throw Unfinished(Fate::Long);
  }

  void record(const Event& event, smt::Evaluator& evaluate) {
    if (event.callee.target.empty()) {
      prediction.prints = true;
      return;
    }
    List arguments;
    for (const Datum& argument : event.arguments) arguments.push_back(concrete(argument, evaluate));
    calls.emplace_back(Record{{"to", event.callee.name()}, {"args", arguments}});
  }

  bool repeat(const Loop& loop, smt::Evaluator& evaluate) {
    if (!evaluate.holds(loop.entered)) return true;
    const bool is_kept = depth_ == 0 && fuel_ <= kTracingFuel && !prediction.passes.contains(&loop);
    smt::Assignment earlier;
    for (size_t pass = 0; pass == 0 || evaluate.holds(loop.continues); ++pass) {
      spend(loop.is_recursion ? depth_ + pass : 0);
      smt::Assignment state;
      store(pass == 0 ? loop.entry : loop.next, loop.head, evaluate, state);
      if (pass > 0 && state == earlier) throw Unfinished(Fate::Endless);
      if ((pass & (pass - 1)) == 0) earlier = state;
      evaluate.update(state);
      if (is_kept && pass < kPassesKept) prediction.passes[&loop].push_back(evaluate.assignment());
      if (!walk(loop.steps, evaluate)) return false;
    }
    return true;
  }

  void call(const Recursion& recursion, const List& arguments, std::map<std::string, Value>& known) {
    spend(++depth_);
    smt::Assignment values = inputs_;
    for (size_t at = 0; at < arguments.size(); ++at) values[recursion.parameters[at]->name] = arguments[at];
    smt::Evaluator evaluate(std::move(values));
    attach(evaluate);
    const bool ends = walk(recursion.steps, evaluate);
    const Terms unknowns = recursion.called(recursion.parameters);
    const Value status =
        ends ? evaluate(recursion.outcome[0]) : Value(Recursion::status_of(prediction.stop.value_or(Stop()).kind));
    prediction.stop.reset();
    for (size_t at = 0; at < unknowns.size(); ++at) {
      const bool counts = status == Value(at < 3 ? 1 : 0);
      known[key_of(*unknowns[at], arguments)] = at == 0  ? status
                                                : counts ? evaluate(recursion.outcome[at])
                                                         : smt::Evaluator()(unknowns[at]);
    }
    prediction.is_approximate |= evaluate.is_approximate;
    --depth_;
  }

  Recursions recursions_;
  const smt::Assignment& inputs_;
  size_t fuel_, depth_ = 0;
  std::chrono::steady_clock::time_point end_ = std::chrono::steady_clock::now() + kLongestRun;
};

Observation observation(const Behaviour& behaviour, const std::vector<Datum>& arguments, smt::Evaluator& evaluate) {
  Observation seen;
  if (evaluate.holds(behaviour.returns)) {
    seen.push_back({"return", concrete(behaviour.result, evaluate)});
  } else {
    const Value type = concrete(behaviour.error_type, evaluate);
    seen.push_back({"error", Record{{"type", type}, {"message", concrete(behaviour.error_message, evaluate)}}});
  }
  Record changed;
  for (const auto& [at, datum] : behaviour.changed) {
    Value after = concrete(datum, evaluate);
    if (after != concrete(arguments[at], evaluate)) changed.push_back({std::to_string(at), std::move(after)});
  }
  if (!changed.empty()) seen.push_back({"changed", std::move(changed)});
  return seen;
}

}  // namespace

Prediction simulate(const Behaviour& behaviour, const std::vector<Datum>& arguments, const smt::Assignment& inputs,
                    size_t fuel) {
  Simulator simulator(behaviour.recursions, inputs, fuel);
  Prediction& prediction = simulator.prediction;
  smt::Evaluator evaluate(inputs);
  simulator.attach(evaluate);
  try {
    if (simulator.walk(behaviour.steps, evaluate)) {
      prediction.seen = observation(behaviour, arguments, evaluate);
      if (!simulator.calls.empty()) prediction.seen.push_back({"calls", std::move(simulator.calls)});
    } else {
      prediction.fate = Fate::Stops;
    }
  } catch (const Unfinished& unfinished) {
    prediction.fate = unfinished.fate;
  } catch (const smt::TooLarge&) {
    prediction.fate = Fate::Incomputable;
  }
  prediction.is_approximate |= evaluate.is_approximate;
  prediction.state = evaluate.assignment();
  return std::move(prediction);
}

std::vector<smt::Assignment> first_passes(const Loop& loop, const smt::Assignment& state) {
  const Loop bare{
      .entered = loop.entered, .continues = loop.continues, .entry = loop.entry, .head = loop.head, .next = loop.next};
  const auto only = std::make_shared<const Loop>(bare);
  const Behaviour behaviour{.steps = {only, Stop{Stop::Kind::Cut, smt::truth(true)}}};
  return std::move(simulate(behaviour, {}, state, kPassesKept).passes[only.get()]);
}

void define_recursions(smt::Evaluator& evaluate, const Recursions& recursions, const smt::Assignment& inputs,
                       size_t fuel) {
  evaluate.define = [&recursions, &inputs, fuel](const smt::Node& input, const List& arguments) {
    std::map<std::string, Value> known;
    return Simulator(recursions, inputs, fuel).define(input, arguments, known);
  };
}

}  // namespace understudy::symbolic
