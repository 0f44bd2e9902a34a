// Invents traces. Faults of state show only when calls meet on the same few keys and amounts, and some only when others
// are absent. So each walk draws its own few operations, and its own way of choosing each family of values.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "bundles/text.hpp"
#include "bundles/traces.hpp"
#include "search/invent/calendar.hpp"
#include "search/invent/inventor.hpp"

namespace understudy {
namespace {

constexpr size_t kLongestWalk = 120;
constexpr size_t kMarathon = 260;  // past what a byte counts
constexpr size_t kMostMarathons = 5;

bool is_leaf(const Value& value) {
  return number_in(value) || (value.is(Kind::String) && value.string().size() < 100) || value.is(Tag::Symbol);
}

bool makes_objects(const Step& step) { return step.call.op == kNew || !step.call.binds.empty(); }

}  // namespace

void Inventor::find_families() {
  // A family is known by the names of its parameters and fields, and by its texts.
  std::map<std::string, size_t> by_sign;
  std::vector<size_t> leader;
  const auto root = [&](size_t family) {
    while (leader[family] != family) family = leader[family];
    return family;
  };
  const auto each_leaf = [&](const Call& original, const auto& visit) {
    Call call = original;
    const std::vector<std::string>& names = find_operation(head_.subjects, call.subject, call.op).parameters;
    for_each_part(call, shape(call), [&](const Value& part, const Shape& of) {
      const std::vector<Shape>& args = shape(call).args;
      const size_t position = std::ranges::find(args, of.slot, &Shape::slot) - args.begin();
      const std::string name = position < std::min(args.size(), names.size()) ? "." + names[position] : of.key;
      if (is_leaf(part)) visit(part, of, name.starts_with('.') ? name : "");
    });
  };
  for (const auto& [name, calls] : calls_) {
    for (const Call* call : calls) {
      each_leaf(*call, [&](const Value& leaf, const Shape& of, const std::string& field) {
        const auto [own, is_new] = family_of_.try_emplace(of.slot, leader.size());
        if (is_new) leader.push_back(own->second);
        const bool word = leaf.is(Kind::String) && !leaf.string().empty();
        for (const std::string& sign : {field, word ? "=" + leaf.string() : ""}) {
          if (!sign.empty()) leader[root(own->second)] = root(by_sign.try_emplace(sign, own->second).first->second);
        }
      });
    }
  }
  for (auto& [slot, family] : family_of_) family = root(family);
  families_.resize(leader.size());
  std::vector<int> rises(leader.size());
  for (const Example& seed : ground_.seeds) {
    std::map<size_t, double> last;
    for (const Step& step : seed.steps) {
      each_leaf(step.call, [&](const Value& leaf, const Shape& of, const std::string&) {
        const size_t family = family_of_.at(of.slot);
        List& seen = families_[family].seen;
        if (seen.size() < 16 && std::ranges::count(seen, leaf) == 0) seen.push_back(leaf);
        const std::optional<double> number = number_in(leaf);
        if (!number) return;
        double& before = last.try_emplace(family, *number).first->second;
        rises[family] += *number > before ? 1 : *number < before ? -3 : 0;
        before = *number;
      });
    }
  }
  for (size_t family = 0; family < rises.size(); ++family) families_[family].ascends = rises[family] >= 2;
}

class TraceWalk {
 public:
  TraceWalk(Inventor& inventor, Example& trace)
      : inventor_(inventor),
        random_(inventor.random),
        mutator_(inventor.mutator),
        trace_(trace),
        habits_(inventor.families_.size()),
        tick_(random_.chance(75) ? 1'000'000 : 1000),
        leaps_(inventor.clock_ && random_.chance(20)) {
    for (size_t i = 0; i < habits_.size(); ++i) habits_[i] = new_habit(inventor.families_[i]);
  }

  // Takes note of a step that the trace starts with, and of what it gave when it last ran.
  void follow(Call& call, const Observation& seen) {
    if (call.op == kNew && call.on && !find(seen, "error")) objects_.emplace_back(*call.on, call.subject);
    for (const Value& object : handed_out(call, seen))
      objects_.emplace_back(object["id"].integer(), object["subject"].string());
    if (const Value* result = find(seen, "return")) mutator_.add_nearby(*result);
    for_each_part(call, inventor_.shape(call), [&](const Value& part, const Shape& of) {
      if (Habit* habit = habit_for(part, of)) remember(*habit, part);
      if (const std::optional<double> number = number_in(part); number && call.op == kNew) settings_.push_back(*number);
    });
    const Value* clock = find(call.reads, "clock");
    if (clock && !clock->list().empty()) times_.push_back(static_cast<double>(clock->list().back().integer()) / tick_);
  }

  void resume(Call call) {
    follow(call, {});
    append(std::move(call));
  }

  void extend(size_t length, bool to_the_end) {
    std::vector<const std::vector<const Call*>*> all;
    std::vector<const std::vector<const Call*>*> favoured;
    const size_t mix = random_.below(3);
    for (const auto& [name, calls] : inventor_.calls_) {
      if (calls[0]->op == kNew) continue;
      all.push_back(&calls);
      const size_t weight = random_.pick(std::array<size_t, 8>{0, 0, 0, 1, 1, 4, 4, 8});
      // What the tests call most is what a real trace mostly consists of.
      const size_t usual = mix > 0 ? std::min<size_t>(calls.size() * calls.size(), 64) : 0;
      const size_t own = mix == 2 ? 0 : inventor_.shape(*calls[0]).args.empty() ? (weight + 1) / 2 : weight;
      favoured.insert(favoured.end(), usual + own, &calls);
    }
    if (all.empty()) return;
    // State that a replacement keeps on the class by mistake shows only with two objects alive.
    const size_t twin_at = to_the_end && random_.chance(10) ? trace_.steps.size() + random_.below(8) : SIZE_MAX;
    if (mix == 2) {
      const std::array few = {random_.pick(favoured), random_.pick(favoured), random_.pick(favoured),
                              random_.pick(favoured)};
      favoured.assign(few.begin(), few.end());
    }
    const size_t repeating = random_.pick(std::array<size_t, 3>{5, 15, 35});
    for (size_t tries = 0; trace_.steps.size() < length && tries < 2 * length; ++tries) {
      if (trace_.steps.size() >= twin_at && objects_.size() == 1) add_twin();
      const std::vector<const Call*>& calls = *random_.pick(favoured.empty() || random_.chance(3) ? all : favoured);
      if (!add(*random_.pick(calls)) || !random_.chance(repeating)) continue;
      const bool same = random_.chance(60);
      for (size_t repeats = count(); repeats > 0 && trace_.steps.size() < length; --repeats)
        same&& trace_.steps.back().call.binds.empty() ? append(Call(trace_.steps.back().call))
                                                      : void(add(*random_.pick(calls)));
    }
    // Whatever the walk did to the state, one of these may show it.
    random_.shuffle(all);
    for (size_t i = 0; to_the_end && i < std::min<size_t>(all.size(), 6); ++i) add(*random_.pick(*all[i]));
  }

 private:
  struct Habit {
    enum class Way { Few, Letters, Small, Multiples, Rising, Counting, Free } way = Way::Free;
    size_t most = 0;  // distinct values, for Few
    double unit = 1, next = -1;
    List used;
    Value last;
  };
  using Way = Habit::Way;

  Habit new_habit(const Inventor::Family& family) {
    Habit habit{.most = random_.pick(std::array<size_t, 8>{1, 2, 2, 3, 3, 4, 5, 8})};
    if (family.seen.empty()) return habit;
    const std::optional<double> number = number_in(random_.pick(family.seen));
    constexpr std::array kForNumbers = {Way::Few,       Way::Few,      Way::Small, Way::Small, Way::Multiples,
                                        Way::Multiples, Way::Counting, Way::Free,  Way::Free,  Way::Free};
    habit.way = !number                                   ? (random_.chance(75)   ? Way::Few
                                                             : random_.chance(70) ? Way::Letters
                                                                                  : Way::Free)
                : random_.chance(family.ascends ? 85 : 4) ? Way::Rising
                                                          : random_.pick(kForNumbers);
    if (number) habit.unit = random_.chance(50) ? *number : std::pow(10, std::floor(std::log10(std::abs(*number) + 1)));
    return habit;
  }

  Habit* habit_for(const Value& part, const Shape& of) {
    const auto family = inventor_.family_of_.find(of.slot);
    return family == inventor_.family_of_.end() || !is_leaf(part) ? nullptr : &habits_[family->second];
  }

  void remember(Habit& habit, const Value& value) {
    if (habit.way == Way::Rising || std::ranges::count(habit.used, value) == 0) habit.used.push_back(value);
    habit.last = value;
    if (!value.is(Kind::String)) mutator_.add_nearby(value);
  }

  // A setting of the object, or a constant of the source.
  double span() {
    const std::vector<double>& literals = mutator_.dictionary().numbers;
    const std::vector<double>& from =
        !settings_.empty() && (literals.empty() || random_.chance(60)) ? settings_ : literals;
    return from.empty() ? 1 : std::min(std::abs(random_.pick(from)), 1e8);
  }

  size_t count() {
    const double wanted = span();
    return random_.chance(40) && wanted <= 40 ? static_cast<size_t>(wanted)
           : random_.chance(90)               ? 1 + random_.below(3)
                                              : 24;
  }

  // Now, a moment on, or just about a span after an earlier time.
  double later(const std::vector<double>& times) {
    const double now = times.back();
    const size_t way = random_.below(10);
    if (way < 5) return now + static_cast<double>(way < 2 ? 0 : way < 4 ? 1 : random_.below(10));
    if (way == 5) return now + std::floor(span() * random_.fraction());
    const double since = times[times.size() - 1 - random_.below(std::min<size_t>(times.size(), 6))];
    const double times_over = random_.chance(80) ? 1 : 2;
    return std::max(now, since + span() * times_over + (random_.chance(55) ? 0 : random_.chance(60) ? -1 : 1));
  }

  void choose(Value& leaf, const Shape& of, Habit& habit) {
    const auto fits = [&](const Value& value) {
      return type_name(value) == type_name(leaf) &&
             (!of.fixed_text || !leaf.is(Kind::String) || value.string().size() == leaf.string().size());
    };
    const Way way =
        random_.chance(4) || (habit.way != Way::Few && (habit.way == Way::Letters) == number_in(leaf).has_value())
            ? Way::Free
            : habit.way;
    if (way == Way::Few && !habit.used.empty() && (habit.used.size() >= habit.most || random_.chance(45))) {
      const bool again = !habit.last.is(Kind::Null) && random_.chance(30);
      const Value& earlier = again ? habit.last : habit.used[random_.below(std::min(habit.used.size(), habit.most))];
      if (fits(earlier)) leaf = earlier;
    } else if (way == Way::Few) {
      const Value& seen = random_.pick(inventor_.families_[&habit - habits_.data()].seen);
      if (fits(seen)) leaf = seen;
      if (std::ranges::count(habit.used, leaf) > 0 || random_.chance(12)) mutator_.mutate(leaf, of);
    } else if (way == Way::Letters) {
      const std::u32string& marks = mutator_.dictionary().marks;
      const Value letter = from_code_points(std::u32string(
          1, !marks.empty() && random_.chance(20) ? random_.pick(marks) : U'a' + random_.below(habit.most + 1)));
      if (fits(letter)) leaf = letter;
    } else if (way == Way::Counting) {
      leaf = with_number(leaf, habit.next = random_.chance(75)
                                                ? habit.next + 1
                                                : std::max(0.0, habit.next - static_cast<double>(random_.below(3))));
    } else if (way == Way::Small) {
      leaf = with_number(leaf, static_cast<double>(random_.below(habit.most + 3)));
    } else if (way == Way::Multiples) {
      const auto off = static_cast<double>(random_.chance(85) ? 0 : random_.between(-1, 1));
      const double number = habit.unit * static_cast<double>(1 + random_.below(habit.most + 1)) + off;
      if (mutator_.may_reach(number, of)) leaf = with_number(leaf, std::round(number * 1e6) / 1e6);
    } else if (way == Way::Rising) {
      std::vector<double> times;
      for (const Value& earlier : habit.used) times.push_back(number_in(earlier).value_or(0));
      if (!times.empty()) leaf = with_number(leaf, later(times));
    } else if (random_.chance(70)) {
      mutator_.mutate(leaf, of);
    }
    // A stray time would drag all the later ones after it.
    if (is_leaf(leaf) && (habit.way != Way::Rising || way == Way::Rising)) remember(habit, leaf);
  }

  std::optional<int64_t> object_of(const std::string& subject) {
    std::vector<int64_t> found;
    for (const auto& [number, its_subject] : objects_) {
      if (its_subject == subject) found.push_back(number);
    }
    return found.empty() ? std::nullopt : std::optional(random_.pick(found));
  }

  int64_t unused_number() const {
    int64_t last = 0;
    for (const Step& step : trace_.steps) {
      last = std::max(last, step.call.on.value_or(0));
      for (const Value& number : step.call.binds) last = std::max(last, number.integer());
    }
    return last + 1;
  }

  // All that an operation such as `add` does may lie in the object that it returns, and show only in calls on that.
  void look_at_result(const std::string& subject) {
    std::vector<const Call*> looks;
    for (const auto& [name, calls] : inventor_.calls_) {
      if (calls[0]->on && calls[0]->op != kNew && calls[0]->subject == subject && !inventor_.hands_out_.contains(name))
        looks.push_back(random_.pick(calls));
    }
    if (looks.empty()) return;
    random_.shuffle(looks);
    std::ranges::stable_partition(looks, [](const Call* call) { return call->args.empty(); });
    const int64_t number = unused_number();
    trace_.steps.back().call.binds = {number};
    for (size_t i = 0; i < std::min<size_t>(looks.size(), 3); ++i) add(*looks[i], number);
    if (random_.chance(30)) objects_.emplace_back(number, subject);
  }

  void add_twin() {
    Call call = trace_.steps[0].call;
    if (call.op != kNew || !call.binds.empty()) return;
    call.on = unused_number();
    if (random_.chance(30)) inventor_.vary_arguments(call, call);
    inventor_.finish_call(call);
    resume(std::move(call));
  }

  // False if the trace lacks an object that such a call needs.
  bool add(const Call& like, std::optional<int64_t> on = {}) {
    Call call = like;
    call.binds.clear();
    bool possible = !call.on || (call.on = on ? on : object_of(call.subject));
    const auto own_object = [&](Value part) -> Value {
      if (!part.is(Tag::Ref)) return part;
      const std::optional<int64_t> number = object_of(part.payload()["subject"].string());
      possible = possible && number;
      return {Tag::Ref, Record{{"id", number.value_or(0)}, {"subject", part.payload()["subject"]}}};
    };
    if (random_.chance(25)) inventor_.vary_arguments(call, call);
    if (holds(call.args, Tag::Ref)) call.args = rewritten(call.args, own_object).list();
    if (holds(call.kwargs, Tag::Ref)) call.kwargs = rewritten(call.kwargs, own_object).record();
    if (!possible || holds(call.answers, Tag::Ref)) return false;
    for_each_part(call, inventor_.shape(call), [&](Value& part, const Shape& of) {
      if (Habit* habit = habit_for(part, of)) choose(part, of, *habit);
    });
    if (!meets_requirements(call, inventor_.head_.declared.contracts)) return false;
    inventor_.finish_call(call);
    append(std::move(call));
    if (!like.binds.empty() && inventor_.hands_out_.contains(like.name()) && random_.chance(80))
      look_at_result(inventor_.hands_out_.at(like.name()));
    return true;
  }

  // Not always on a whole second, but at a fraction that doubles add exactly.
  double start() {
    return static_cast<double>(*inventor_.clock_ + 250'000 * static_cast<int64_t>(random_.below(4))) / tick_;
  }

  // To another time of day, and perhaps to the end of a month, but never back.
  double leap(int64_t now) {
    const int64_t moment = telling_moment(*inventor_.clock_, random_);
    const int64_t days_behind = moment < now ? (now - moment) / kMicrosecondsInDay + 1 : 0;
    return static_cast<double>(moment + days_behind * kMicrosecondsInDay);
  }

  void append(Call call) {
    if (inventor_.clock_) {
      times_.push_back(times_.empty() ? start() : later(times_));
      if (random_.chance(4)) times_.back() += 500'000 / tick_;
      if (leaps_ && random_.chance(15)) times_.back() = leap(std::llround(times_.back() * tick_)) / tick_;
      set(call.reads, "clock", List{std::llround(times_.back() * tick_ / 1000) * 1000});
    }
    trace_.steps.push_back({std::move(call)});
  }

  Inventor& inventor_;
  Random& random_;
  Mutator& mutator_;
  Example& trace_;
  std::vector<Habit> habits_;  // by family
  std::vector<std::pair<int64_t, std::string>> objects_;
  std::vector<double> settings_, times_;
  double tick_;  // microseconds in the unit of `times_`
  bool leaps_;
};

std::vector<Example> Inventor::marathons() {
  std::vector<Example> all;
  for (const auto& [name, calls] : calls_) {
    if (!ground_.traces || calls[0]->op == kNew || all.size() == kMostMarathons) continue;
    // It goes on from where a test made that call, so that the call is likely to succeed.
    const auto is_it = [wanted = calls[0]](const Step& step) { return &step.call == wanted; };
    const Example& seed = *std::ranges::find_if(
        ground_.seeds, [&](const Example& each) { return std::ranges::any_of(each.steps, is_it); });
    const size_t count = std::ranges::find_if(seed.steps, is_it) - seed.steps.begin() + 1;
    if (count > kLongestWalk / 2 || !calls[0]->binds.empty()) continue;
    Example& trace = all.emplace_back(inputs_of(seed));
    trace.steps.resize(count);
    TraceWalk walk(*this, trace);
    for (size_t i = 0; i < count; ++i) walk.follow(trace.steps[i].call, seed.steps[i].seen);
    trace.steps.resize(count + kMarathon, Step{*calls[0]});
    walk.extend(0, true);
  }
  return all;
}

Example Inventor::vary_trace(const Example& parent, size_t focus) {
  Example trace = inputs_of(parent);
  const size_t opening = std::ranges::find_if_not(parent.steps, makes_objects) - parent.steps.begin();
  const size_t way = random.below(100);
  const bool focused = way >= 55 && focus >= opening && focus < kLongestWalk / 2 && random.chance(70);
  const size_t kept = way < 55 ? opening
                      : focused
                          ? std::min(focus + (random.chance(50) ? 1 : 0), parent.steps.size())
                          : random.between(opening, std::min(parent.steps.size(), std::max(opening, kLongestWalk / 2)));
  // With a call slipped in before it, or changed, the rare step may no longer do the same.
  std::vector<Step> rest;
  if (focused && kept == focus && !makes_objects(trace.steps[focus])) rest.push_back(trace.steps[focus]);
  trace.steps.resize(kept);
  for (size_t i = 0; i < kept; ++i) {
    Call& call = trace.steps[i].call;
    const bool changed = i < opening ? random.chance(way < 55 ? 50 : 10) : way >= 88 && random.below(kept) < 2;
    if (!changed || holds(call.args, Tag::Ref)) continue;
    // Small limits are reached soon.
    for_each_part(call, shape(call), [&](Value& part, const Shape& of) {
      if (i < opening && part.is(Kind::Int) && of.largest < 100 && random.chance(40)) part = random.between(1, 4);
      // What an object is made from is read by all its calls, and has only this one chance to hold an odd character.
      if (i < opening && random.chance(35)) mutator.sprinkle(part, of);
    });
    if (i >= opening || random.chance(50)) vary_arguments(call, *random.pick(calls_.at(call.name())));
    finish_call(call);
  }
  TraceWalk walk(*this, trace);
  for (size_t i = 0; i < kept; ++i) walk.follow(trace.steps[i].call, parent.steps[i].seen);
  for (Step& step : rest) {
    const bool slipped_in = random.chance(60);
    if (slipped_in) walk.extend(kept + 1, false);
    if (!slipped_in && !holds(step.call.args, Tag::Ref)) vary_arguments(step.call, step.call);
    walk.resume(std::move(step.call));
  }
  const bool dear = ground_.is_stateful(head_);
  const size_t more = focused ? random.pick(std::array<size_t, 4>{0, 2, 5, 12})
                              : random.pick(std::array<size_t, 6>{6, 12, 20, 30, 45, 60});
  walk.extend(trace.steps.size() + (dear ? kLongestWalk : more), true);
  return trace;
}

}  // namespace understudy
