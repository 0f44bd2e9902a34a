// Single calls. Traces are in walk.cpp, and shrinking in smaller.cpp.
#include "search/invent/inventor.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/bundle.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "bundles/traces.hpp"
#include "search/invent/calendar.hpp"

namespace understudy {
namespace {

constexpr int64_t kItemsTaken = 32;
constexpr size_t kSpareAnswers = 12;
constexpr size_t kLongestSwept = 24;
constexpr int64_t kSomeTime = 1'709'208'000'000'000;  // noon on a leap day

void redraw(Record& reads, Random& random) {
  if (Value* draws = find(reads, "random"); draws && draws->is(Kind::List)) {
    for (Value& draw : draws->list()) draw = std::floor(random.fraction() * 1e6) / 1e6;
  }
  if (Value* entropy = find(reads, "entropy"); entropy && entropy->is(Kind::List)) {
    for (Value& read : entropy->list()) {
      std::string digits = read.is(Kind::String) ? read.string() : "";
      for (char& digit : digits) digit = "0123456789abcdef"[random.below(16)];
      read = digits;
    }
  }
}

std::vector<std::u32string> with_words(const std::u32string& text, const Dictionary& dictionary) {
  std::vector<std::u32string> found;
  const std::vector<std::u32string_view> chunks =
      text.size() > kLongestSwept ? std::vector<std::u32string_view>() : chunks_of(text);
  for (const std::u32string& word : dictionary.words) {
    found.push_back(word);
    for (size_t i = 0; i < chunks.size() && chunks.size() > 1; ++i) {
      if (is_alphanumeric(word[0]) == is_alphanumeric(chunks[i][0]))
        found.emplace_back(text).replace(chunks[i].data() - text.data(), chunks[i].size(), word);
    }
  }
  for (const std::u32string& sign : dictionary.signs) found.insert(found.end(), {sign + text, text + sign});
  return found;
}

std::vector<std::u32string> with_characters(const std::u32string& text, const Dictionary& dictionary) {
  std::vector<std::u32string> found;
  std::u32string characters(kTellingCharacters);
  std::ranges::copy_if(dictionary.marks, std::back_inserter(characters),
                       [](char32_t c) { return kTellingCharacters.find(c) == kTellingCharacters.npos; });
  for (const char32_t c : characters) {
    found.insert(found.end(), {c + text, text + c, {U'a', c, U'b'}});
    for (size_t i = 0; i < text.size() && text.size() <= kLongestSwept; ++i) {
      const bool repeat = i > 0 && is_letter(text[i]) && is_letter(text[i - 1]);
      if (!repeat) found.emplace_back(text)[i] = c;
    }
  }
  return found;
}

}  // namespace

Measure measure(const Example& example) {
  thread_local std::string text;
  text.clear();
  for (const Step& step : example.steps) write_identity(text, step.call, write_json);
  const size_t size = text.size();
  for (const Step& step : example.steps) {
    if (!step.call.reads.empty()) write_json(text, step.call.reads);
  }
  return {size, hash_of(text)};
}

Example inputs_of(const Example& example) {
  Example copy{.trace = example.trace, .from = std::string(kExplored)};
  copy.steps.reserve(example.steps.size());
  for (const Step& step : example.steps) copy.steps.push_back({step.call});
  return copy;
}

bool trim_answers(Step& step) {
  const Value* made = find(step.seen, "calls");
  if (!made && step.call.answers.empty()) return true;
  std::map<std::string, int64_t> wanted;
  for (size_t i = 0; made && made->is(Kind::List) && i < made->list().size(); ++i)
    ++wanted[to_json(made->list()[i]["to"])];
  std::erase_if(step.call.answers, [&](const Value& answer) { return wanted[to_json(answer["to"])]-- <= 0; });
  return std::ranges::all_of(wanted, [](const auto& entry) { return entry.second <= 0; });
}

Inventor::Inventor(const Head& head, const Ground& ground, const Dictionary& dictionary, uint64_t seed)
    : random(seed, hash_of(ground.name)), mutator(dictionary, random), head_(head), ground_(ground) {
  for (const Example& example : ground.seeds) {
    for (const Step& step : example.steps) {
      calls_[step.call.name()].push_back(&step.call);
      for (const Value& object : handed_out(step.call, step.seen))
        hands_out_.emplace(step.call.name(), object["subject"].string());
      const Value* clock = find(step.call.reads, "clock");
      if (clock && clock->is(Kind::List) && !clock->list().empty() && clock->list()[0].is(Kind::Int))
        clock_ = clock->list()[0].integer() / 1'000'000 * 1'000'000;
    }
  }
  for (const auto& [name, calls] : calls_) shapes_.emplace(name, shape_of(calls));
  if (ground.traces) find_families();
}

void Inventor::give_clock() { clock_ = clock_.value_or(kSomeTime); }

bool Inventor::admit(Example& example) const {
  keep_within_requirements(example, head_.declared.contracts);
  return !example.steps.empty();
}

void Inventor::vary_arguments(Call& call, const Call& other) {
  const CallShape& of = shape(call);
  const bool has_keywords = !of.kwargs.parts.empty();
  const size_t way = random.below(100);
  if (way < 8 && of.args.size() > of.fewest_args) {
    const auto count = static_cast<size_t>(random.between(of.fewest_args, of.args.size()));
    while (call.args.size() < count) call.args.push_back(mutator.fresh(of.args[call.args.size()]));
    call.args.resize(count);
  } else if (!call.answers.empty() && (way >= 70 || (call.args.empty() && !has_keywords))) {
    Value& answer = call.answers[random.below(call.answers.size())];
    const Call& donor = *random.pick(calls_.at(call.name()));
    const Value& given = donor.answers.empty() ? answer : random.pick(donor.answers);
    if (given["to"] == answer["to"] && random.chance(30)) {
      answer = Value(given);
    } else if (answer.find("return")) {
      mutator.mutate(*find(answer.record(), "return"), of.answers.part("." + to_json(answer["to"])));
    }
  } else if (has_keywords && random.below(call.args.size() + 1) == 0) {
    mutator.mutate(call.kwargs, of.kwargs);
  } else if (!call.args.empty()) {
    const size_t at = random.below(call.args.size());
    const bool plain = at < other.args.size() && other.op == call.op && !holds(other.args[at], Tag::Ref);
    way<18 && plain && call.args.size()> 1 ? void(call.args[at] = other.args[at])
                                           : mutator.mutate(call.args[at], of.args[at]);
  }
}

// A changed input may take another path, and so ask for other answers and reads.
void Inventor::finish_call(Call& call) {
  if (!call.kwargs.empty()) {
    const std::vector<std::string>& names = find_operation(head_.subjects, call.subject, call.op).parameters;
    for (size_t i = 0; i < std::min(call.args.size(), names.size()); ++i) take(call.kwargs, names[i]);
  }
  // A parameter that some calls pass by position and all the rest by name is still required.
  for (size_t i = call.args.size(); i < shape(call).args.size(); ++i) {
    const std::vector<std::string>& names = find_operation(head_.subjects, call.subject, call.op).parameters;
    const auto passes = [&](const Call* seen) { return i < seen->args.size() || find(seen->kwargs, names[i]); };
    if (i < names.size() && !find(call.kwargs, names[i]) && std::ranges::all_of(calls_.at(call.name()), passes))
      call.kwargs.push_back({names[i], mutator.fresh(shape(call).args[i])});
  }
  if (call.take) call.take = std::max(*call.take, kItemsTaken);
  if (!call.reads.empty()) redraw(call.reads, random);
  if (clock_ && !find(call.reads, "clock")) call.reads.insert(call.reads.begin(), {"clock", List{*clock_}});
  const CallShape& of = shape(call);
  for (size_t i = 0; i < kSpareAnswers && !of.answers.parts.empty(); ++i) {
    const Shape& answered = of.answers.parts[i % of.answers.parts.size()];
    call.answers.emplace_back(Record{{"to", parse_json(answered.key.substr(1))}, {"return", mutator.fresh(answered)}});
  }
}

void Inventor::vary_call(Call& call, const Call& other) {
  constexpr std::array<size_t, 10> kChanges = {1, 1, 1, 1, 2, 2, 2, 3, 4, 7};
  for (size_t changes = random.pick(kChanges); changes > 0; --changes) vary_arguments(call, other);
}

Example Inventor::vary(const Example& parent, const Example& other, size_t focus) {
  mutator.forget_nearby();
  mutator.gentle = random.chance(45);
  if (parent.trace) return vary_trace(parent, focus);
  Example example = inputs_of(parent);
  Call& call = example.steps[0].call;
  for (const Value& argument : call.args) mutator.add_nearby(argument);
  for (const Member& member : call.kwargs) mutator.add_nearby(member.value);
  if (clock_ && random.chance(20)) {
    set(call.reads, "clock", List{telling_moment(*clock_, random)});
  } else if (clock_ && random.chance(45)) {
    const double seconds = mutator.number_near(0, {.largest = 86'400}, true) * random.pick(std::array{1, 60, 3600});
    const int64_t fraction = random.chance(50) ? 0 : random.pick(std::array{1, 250, 499, 500, 750, 999});
    set(call.reads, "clock",
        List{*clock_ + std::llround(std::clamp(seconds, -3e8, 3e8)) * 1'000'000 + fraction * 1000});
  }
  // An argument may well be a time.
  if (clock_) mutator.add_nearby(List{*clock_ / 1'000'000, *clock_ / 1000});
  vary_call(call, other.steps[0].call);
  finish_call(call);
  return example;
}

std::vector<Example> Inventor::neighbours(const Example& example, size_t limit) {
  if (example.trace) return {};
  Call call = example.steps[0].call;
  const Dictionary& dictionary = mutator.dictionary();
  std::vector<std::pair<size_t, Value>> changes;
  std::vector<std::pair<size_t, Value>> blind;
  size_t index = 0;
  for_each_part(call, shape(call), [&](const Value& part, const Shape& of) {
    const size_t here = index++;
    if (changes.size() + blind.size() > 20 * limit) return;
    if (number_in(part)) {
      for (const double number : {0.0, 1.0, -1.0}) changes.emplace_back(here, with_number(part, number));
      for (const double number : dictionary.numbers) {
        if (!mutator.may_reach(number, of)) continue;
        const double step = is_integer(part) ? 1 : std::pow(10, -std::clamp(of.decimals, 1, 6));
        for (const double off : {-1.0, 0.0, 1.0})
          changes.emplace_back(here, with_number(part, std::round((number + off * step) * 1e8) / 1e8));
      }
    } else if (const std::optional<std::u32string> text = text_in(part); text && of.records.empty()) {
      for (const bool words : {true, false}) {
        for (const std::u32string& other : words ? with_words(*text, dictionary) : with_characters(*text, dictionary)) {
          if (!of.fixed_text || other.size() == text->size())
            (words ? changes : blind).emplace_back(here, with_text(part, other));
        }
      }
    }
  });
  // The source's own constants go before the characters that any text might trip on.
  random.shuffle(changes);
  random.shuffle(blind);
  changes.resize(std::min(changes.size(), limit - std::min(blind.size(), limit * 3 / 4)));
  blind.resize(std::min(blind.size(), limit - changes.size()));
  std::ranges::move(blind, std::back_inserter(changes));
  std::vector<Example> found;
  for (const auto& [at, value] : changes) {
    Example& added = found.emplace_back(Example{.from = std::string(kExplored)});
    finish_call(added.steps.emplace_back(Step{with_part(call, shape(call), at, value)}).call);
  }
  return found;
}

}  // namespace understudy
