#include "search/learn/study.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/secrets.hpp"
#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "search/guide/features.hpp"
#include "search/learn/fit.hpp"

namespace understudy {
namespace {

constexpr size_t kStates = 200;
constexpr size_t kDearStates = 6;
constexpr double kMostStates = 4000;
constexpr size_t kMostAttempts = 12;
constexpr size_t kRechecks = 2;
constexpr size_t kDearTraces = 16;

struct ReadsClock : std::exception {};

}  // namespace

std::string why_no_model(const std::string& subject, const std::vector<Gap>& gaps) {
  for (const Gap& gap : gaps) {
    if (gap.op == subject && (gap.kind == kNondeterministic || gap.kind == kNoModel))
      return gap.detail + (gap.remedy.empty() ? "" : "; " + gap.remedy);
  }
  return "the bundle has no model of it; record again, without --explore 0";
}

Lesson lesson_for(const Alphabet& alphabet, const RunOptions& options) {
  const bool dear = !alphabet.construction;
  const double more = std::min(options.budget.value_or(0) * (dear ? 1 : 100), kMostStates);
  return {.inputs = alphabet.calls.size(),
          .seed = options.seed,
          .most_states = std::max(dear ? kDearStates : kStates, static_cast<size_t>(more)),
          .dear = dear};
}

std::string limit_of(const Learned& learned) {
  return learned.end == Learned::End::States ? fmt::format("it has more than {} states", learned.states)
         : learned.end == Learned::End::Size ? "its results are too large to store"
                                             : "time ran out";
}

std::string contradiction_in(const Learned& learned, const Alphabet& alphabet,
                             const std::vector<Observation>& results) {
  std::array<std::string, 2> endings;
  const auto seen = [&](size_t run) { return results[learned.traces[run].outputs.back()]; };
  for (size_t run = 0; run < 2; ++run) endings.at(run) = seen(run).empty() ? "fails" : outcome_notation(seen(run), 200);
  if (endings[0] == endings[1]) endings = {"gives " + notation(seen(0), 300), "gives " + notation(seen(1), 300)};
  return fmt::format("two runs of {} disagree: the last call {} in one, and {} in the other",
                     alphabet.labels(learned.traces[0].word), endings[0], endings[1]);
}

Study::Study(const Host& legacy, const Head& head, const Ground& ground, const RunOptions& options)
    : legacy_(legacy),
      head_(head),
      ground_(ground),
      options_(options),
      covered_(legacy, 1, patience_with(legacy)),
      translator_(head, legacy.launch().program, covered_.sessions(true)[0]->greeting),
      accidents_(files_of(legacy, *covered_.sessions(true)[0]), legacy.launch().program) {
  const auto raises = [](const Step& step) { return find(step.seen, "error") != nullptr; };
  std::vector<Example> raising;
  for (const Example& seed : ground.seeds) {
    if (std::ranges::any_of(seed.steps, raises)) raising.push_back(seed);
    for (const Step& step : seed.steps) accidents_.expect(step, {});
  }
  covered_.set_deadline(after(Seconds(3)));
  const std::vector<Run> runs = run_all(raising, covered_.sessions(true), translator_, true);
  covered_.set_deadline(Clock::time_point::max());
  for (size_t i = 0; i < runs.size(); ++i) {
    for (size_t step = 0; step < runs[i].extras.size(); ++step)
      accidents_.expect(raising[i].steps[step], runs[i].extras[step]);
  }
}

void Study::note(std::string_view kind, std::string op, std::string detail, std::string remedy) {
  add_gap(gaps, {std::string(kind), std::move(op), "", std::move(detail), std::move(remedy)});
}

bool Study::is_behaviour(const Word& word, Observation& seen, const Record& extras) {
  const Call& call = alphabet_.calls[word.back()];
  if (const Value* reads = find(extras, "reads"); reads && reads->find("clock") && call.reads.empty())
    throw ReadsClock();
  const auto usable = [&](const Record& known) {
    Example alone{{{call}}};
    Run run{{seen}, {known}};
    if (const std::optional<Unusable> unusable = adopt_invented(alone, run, accidents_))
      cuts_.emplace(call.name(), unusable->what);
    return !alone.steps.empty();
  };
  bool judged = true;
  if (const Value* error = find(seen, "error")) {
    const std::string sort =
        alphabet_.label(word.back()) + to_json((*error)["type"]) + message_head(to_json((*error)["message"]));
    if (!errors_.contains(sort)) {
      const Run again = run_all({alphabet_.example(word)}, covered_.sessions(true), translator_, true)[0];
      errors_[sort] = usable(again.extras.empty() ? extras : again.extras.back());
    }
    judged = errors_[sort];
  } else {
    judged = usable(extras);
  }
  redact_outputs(seen, call, head_, {});
  return judged;
}

// What the recorded traces did to an object, as far as the alphabet can say it.
std::vector<Word> Study::recorded_words() const {
  std::vector<Word> words;
  for (const Example& seed : ground_.seeds) {
    std::map<std::optional<int64_t>, Word> by_object;
    for (const Step& step : seed.steps) {
      const auto same = std::ranges::find_if(alphabet_.calls, [&](const Call& call) {
        return call.subject == step.call.subject && call.op == step.call.op && call.args == step.call.args;
      });
      if (same != alphabet_.calls.end()) by_object[step.call.on] += static_cast<Input>(same - alphabet_.calls.begin());
    }
    for (auto& [object, word] : by_object) words.push_back(std::move(word));
  }
  keep_longest(words);
  words.resize(std::min<size_t>(words.size(), alphabet_.construction ? 200 : 4));
  return words;
}

// A partial model keeps some long walks, then as much of the tree as fits; and all of that must recur.
void Study::settle_traces(Learned& learned) {
  const size_t inputs = alphabet_.calls.size();
  const bool dear = !alphabet_.construction;
  Random random(options_.seed, 2);
  std::vector<Word> words = repetitions(inputs, 40);
  for (size_t i = 0; i < (dear ? 4 : 40); ++i) {
    for (Word& word = words.emplace_back(); word.size() < 40;) word += static_cast<Input>(random.below(inputs));
  }
  examinee_->deadline = after(Seconds(2));
  const std::vector<Outputs> walked = examinee_->run(words);
  if (examinee_->breakdown) throw Breakdown(*examinee_->breakdown);
  for (size_t i = words.size(); i-- > 0;) learned.traces.insert(learned.traces.begin(), {words[i], walked[i]});

  std::vector<Trace> kept = fitting(learned.traces, examinee_->results);
  if (dear) kept.resize(std::min(kept.size(), kDearTraces));
  words.clear();
  for (const Trace& trace : kept) words.push_back(trace.word);
  examinee_->restart();
  examinee_->deadline = after(Seconds(3));
  const std::vector<Outputs> again = examinee_->run(words);
  if (examinee_->breakdown) throw Breakdown(*examinee_->breakdown);
  Tree tree(inputs);
  learned.traces.clear();
  for (size_t i = 0; i < kept.size(); ++i) {
    tree.add(words[i], kept[i].outputs);
    tree.add(words[i], again[i]);
    if (!again[i].empty()) learned.traces.push_back(std::move(kept[i]));
  }
}

// What is the same throughout one process, such as an address or a hash order, may differ in the next.
void Study::recheck(const Machine& machine) {
  std::vector<Word> words;
  for (const Word& access : access_words(machine)) {
    for (const Input input : each_input(machine.inputs)) words.push_back(access + input);
  }
  Tree tree(machine.inputs);
  for (const Word& word : words) tree.add(word, machine.run(word));
  examinee_->deadline = Clock::time_point::max();
  for (size_t round = 0; round < kRechecks && alphabet_.construction; ++round) {
    examinee_->restart();
    const std::vector<Outputs> again = examinee_->ask(words);
    for (size_t i = 0; i < words.size(); ++i) tree.add(words[i], again[i]);
  }
}

std::optional<Model> Study::attempt(Lesson lesson, Clock::time_point deadline, Seconds grace) {
  examinee_ = std::make_unique<Examinee>(legacy_, translator_, alphabet_, options_.jobs, patience_with(legacy_));
  examinee_->screen = std::bind_front(&Study::is_behaviour, this);
  examinee_->deadline = deadline;
  lesson.promising = [&] { examinee_->deadline = deadline + std::chrono::duration_cast<Clock::duration>(grace); };
  std::ranges::move(recorded_words(), std::back_inserter(lesson.seeds));
  Learned learned = understudy::learn(*examinee_, lesson);
  too_many_states_ = learned.end == Learned::End::States;
  try {
    if (learned.end == Learned::End::Exact) recheck(learned.machine);
    if (learned.end != Learned::End::Contradiction) fit(learned, examinee_->results);
    if (learned.end != Learned::End::Contradiction && learned.end != Learned::End::Exact) settle_traces(learned);
  } catch (const Contradiction& found) {
    learned = {.end = Learned::End::Contradiction, .traces = {found.runs.begin(), found.runs.end()}};
  }
  calls += examinee_->calls;
  const std::string& subject = alphabet_.subject;
  if (learned.end == Learned::End::Contradiction) {
    note(kNondeterministic, subject,
         "it has no model, since " + contradiction_in(learned, alphabet_, examinee_->results),
         "if that part does not matter, `ignore` it under `compare:` and record again");
    return std::nullopt;
  }
  for (const auto& [op, what] : cuts_)
    note(kUnmodelled, op, fmt::format("in some states the legacy {}; the model leaves those calls out", what));
  const std::string limit = limit_of(learned);
  Model model = model_of(std::move(learned), alphabet_, examinee_->results);
  if (model.results.size() == 1 || (!model.exact() && model.traces.empty())) {
    note(kNoModel, subject, "it has no model, since " + (model.exact() ? "no call of it could be judged" : limit));
    return std::nullopt;
  }
  if (model.exact()) return model;
  model.limit = limit;
  note(kPartialModel, subject,
       fmt::format("its model is partial, since {}; learning reached a depth of {}, and only the traces that were run "
                   "are checked",
                   limit, counted(model.depth(), "call")),
       "if it has finitely many states, give --budget SECONDS");
  return model;
}

// Starts again whenever the alphabet has to change.
std::optional<Model> Study::persist(const Lesson& terms, Seconds time) {
  const std::string& subject = ground_.subject;
  const Clock::time_point deadline = after(time);
  for (size_t attempts = 1;; ++attempts) {
    Lesson lesson = terms;
    if (lesson.inputs != alphabet_.calls.size()) lesson.seeds.clear();
    lesson.inputs = alphabet_.calls.size();
    try {
      return attempt(std::move(lesson), deadline, options_.budget ? Seconds(0) : 2 * time);
    } catch (const ReadsClock&) {
      alphabet_.stop_clock();
    } catch (const Breakdown& broken) {
      const Value& how = broken.seen[0].value;
      const std::string what = how.is(Kind::String) ? failure_phrase(how) : outcome_notation(broken.seen, 200);
      const std::string op = alphabet_.calls[broken.word.back()].op;
      if (!broken.constructing) {
        note(kUnmodelled, fmt::format("{}.{}", subject, op),
             fmt::format("the model leaves it out, since on {} the legacy {}", alphabet_.labels(broken.word), what));
      }
      std::erase_if(alphabet_.calls, [&](const Call& call) { return call.op == op; });
      if (broken.constructing || alphabet_.calls.empty() || attempts >= kMostAttempts || Clock::now() > deadline) {
        note(kNoModel, subject, "it has no model, since in the sandbox the legacy " + what);
        return std::nullopt;
      }
    }
  }
}

std::optional<Model> Study::learn(Seconds time, std::optional<size_t> extra_states, const Model* earlier) {
  const std::string& subject = ground_.subject;
  const auto give_up = [&](const std::string& cause) {
    note(kNoModel, subject, "it has no model, since " + cause);
    return std::nullopt;
  };
  const std::optional<Alphabet> alphabet =
      earlier ? earlier->alphabet : alphabet_of(ground_, head_, legacy_.has_shim());
  if (!alphabet) return give_up("no object of it was recorded with calls that need no other object");
  for (const Route& route : translator_.routes()) {
    if (route.subject->name == subject && route.how.has_placeholders())
      return give_up("its results hold placeholders, which no fixed call can pass back");
  }
  alphabet_ = *alphabet;
  Lesson terms = lesson_for(alphabet_, options_);
  terms.extra_states = extra_states;
  if (earlier && earlier->exact()) {
    terms.most_states = std::max(terms.most_states, 2 * earlier->machine.size());
    terms.seeds = Tests(earlier->machine).cover();
  }
  std::optional<Model> model = persist(terms, time);

  // A bounded container has few states when it is given few values.
  const std::optional<Alphabet> narrow = alphabet_.narrowed();
  if (model && too_many_states_ && narrow && !earlier && !terms.dear) {
    std::vector<Gap> wide_gaps = gaps;
    std::unique_ptr<Examinee> wide_examinee = std::move(examinee_);
    std::erase_if(gaps, [](const Gap& gap) { return gap.kind == kPartialModel; });
    alphabet_ = *narrow;
    if (std::optional<Model> small = persist(terms, time / 2); small && small->exact()) {
      note(kUnmodelled, subject,
           fmt::format("its model has two calls of each operation, since with more {}", model->limit));
      model = std::move(small);
    } else {
      gaps = std::move(wide_gaps);
      examinee_ = std::move(wide_examinee);
      alphabet_ = model->alphabet;
    }
  }
  // Learning may have missed by luck what recording saw.
  for (const Gap& gap : head_.gaps) {
    const auto noisy = [&](const Call& call) { return gap.kind == "noise" && call.name() == gap.op; };
    if (!model || std::ranges::none_of(alphabet_.calls, noisy)) continue;
    gaps.clear();
    return give_up(fmt::format("the legacy does not reproduce the results of {}; see the `noise` gap", gap.op));
  }
  return model;
}

bool Study::confirms(const Model& model, const Word& word) {
  examinee_->deadline = Clock::time_point::max();
  const auto same = [&](Output seen, Output predicted) {
    return Value(examinee_->results[seen]) == Value(model.results[predicted]);
  };
  const Outputs outputs = examinee_->run({word})[0];
  return outputs.size() == word.size() && std::ranges::equal(outputs, model.machine.run(word), same);
}

}  // namespace understudy
