#include "search/learn/examinee.hpp"

#include <algorithm>

#include "bundles/equality.hpp"
#include "bundles/parallel.hpp"

namespace understudy {
namespace {

constexpr size_t kCallsWorthSharing = 1000;
constexpr size_t kRepliesRemembered = 20'000;

// A tolerance is left out: what is near a result that is near the legacy's may not be near enough.
Comparison sameness_under(const Comparison& how) {
  Comparison sameness;
  std::ranges::copy_if(how.rules, std::back_inserter(sameness.rules),
                       [](const Rule& rule) { return !rule.tolerance && !rule.placeholder; });
  return sameness;
}

}  // namespace

Examinee::Examinee(const Host& host, const Translator& translator, const Alphabet& alphabet, size_t jobs,
                   std::optional<Seconds> timeout)
    : host_(host),
      translator_(translator),
      alphabet_(alphabet),
      jobs_(jobs > 0 ? jobs : std::min<size_t>(core_count(), 4)),
      timeout_(timeout),
      fresh_(!alphabet.construction) {
  for (const Input input : each_input(alphabet.calls.size())) {
    const Example twice = alphabet.example(Word(2, input));
    const Route& route = translator.route(alphabet.calls[input]);
    Letter& letter = letters_.emplace_back(Letter{.route = route.index, .sameness = sameness_under(route.how)});
    Batch batch;
    batch.begin_unit(route.index, false);
    for (size_t i = 0; i < twice.steps.size(); ++i) translator.add_step(batch, twice, i);
    const size_t steps = batch.units[0].count;
    for (size_t i = 0; i + 1 < steps; ++i) letter.as_first.emplace_back(batch.request(i));
    letter.request = batch.request(steps - 1);
    translator.add_drops(batch, twice);
    for (size_t i = steps; i < batch.units[0].count && input == 0; ++i) drops_.emplace_back(batch.request(i));
  }
  restart();
  by_reply_.assign(sessions_.size(), std::vector<Numbers>(letters_.size()));
}

void Examinee::restart() {
  sessions_.clear();
  sessions_ = host_.open(jobs_, UINT64_MAX, {Inputs::Invented, false, timeout_});
  for (const auto& session : sessions_) session->impatient = true;
  breakdown.reset();
}

void Examinee::add(Batch& batch, const Word& word) const {
  const auto send = [&](const std::string& request) {
    batch.text() += request;
    batch.end_request();
  };
  batch.begin_unit(letters_[word.back()].route, fresh_);
  std::ranges::for_each(letters_[word[0]].as_first, send);
  for (size_t i = 1; i < word.size(); ++i) send(letters_[word[i]].request);
  std::ranges::for_each(drops_, send);
}

Output Examinee::number(const Word& word, Observation seen, const Record& extras) {
  Letter& letter = letters_[word.back()];
  const auto [known, is_new] = letter.by_key.try_emplace(equality_key(seen, true), kUnjudged);
  if (!is_new || (screen && !screen(word, seen, extras))) return known->second;
  for (size_t i = 0; i < letter.outputs.size() && !letter.sameness.rules.empty(); ++i) {
    Identities none;
    if (compare({alphabet_.calls[word.back()], results[letter.outputs[i]]}, seen, letter.sameness, none).matches())
      return known->second = letter.outputs[i];
  }
  results.push_back(std::move(seen));
  return known->second = letter.outputs.emplace_back(results.size() - 1);
}

Outputs Examinee::read(const Batch& batch, const Batch::Unit& unit, const Word& word, std::vector<Numbers>& by_reply) {
  Outputs outputs;
  if (unit.fate == Fate::NotRun) return outputs;
  const size_t first = unit.first + letters_[word[0]].as_first.size() - 1;
  const auto finished = [&] { return outputs.size() == word.size() || outputs.ends_with(kUnjudged); };
  while (unit.fate == Fate::Answered && !finished()) {
    const Numbers& numbers = by_reply[word[outputs.size()]];
    const auto known = numbers.find(batch.reply(first + outputs.size()));
    if (known == numbers.end()) break;
    outputs += known->second;
  }
  if (finished()) return outputs;

  Run run = translator_.read(batch, unit, alphabet_.example(word));
  const size_t opening = alphabet_.opening();
  const bool unmade = opening > 0 && !find(run.seen[0], "return");
  const std::lock_guard lock(numbering_);
  while (!finished()) {
    const size_t step = unmade ? 0 : opening + outputs.size();
    const Word start = word.substr(0, outputs.size() + 1);
    if (unmade || (run.failed() && step + 1 == run.seen.size())) {
      if (!breakdown || start.size() < breakdown->word.size()) {
        Breakdown& noted = breakdown.emplace();
        std::tie(noted.word, noted.seen, noted.constructing) = std::tie(start, run.seen[step], unmade);
      }
      results.push_back(run.seen[step]);
      return outputs + static_cast<Output>(results.size() - 1);
    }
    outputs += number(start, std::move(run.seen[step]), run.extras[step]);
    Numbers& numbers = by_reply[start.back()];
    if (numbers.size() < kRepliesRemembered) numbers.emplace(batch.reply(first + start.size() - 1), outputs.back());
  }
  return outputs;
}

void Examinee::run_share(size_t share, size_t shares, const std::vector<Word>& words, std::vector<Outputs>& answers) {
  Session& session = *sessions_[share];
  session.deadline = deadline;
  size_t next = share;
  std::array<std::vector<size_t>, 2> slots;
  const auto fill = [&](Batch& batch, size_t slot, size_t limit) {
    // Growing from one word would take round trips, and fresh processes are slow in any case.
    if (!fresh_) limit = std::max<size_t>(limit, 32);
    for (slots.at(slot).clear(); next < words.size() && slots.at(slot).size() < limit; next += shares) {
      if (!words[next].empty()) add(batch, words[slots.at(slot).emplace_back(next)]);
    }
    return !batch.units.empty();
  };
  const auto judge = [&](const Batch& batch, size_t slot) {
    for (size_t u = 0; u < batch.units.size(); ++u) {
      const size_t index = slots.at(slot)[u];
      answers[index] = read(batch, batch.units[u], words[index], by_reply_[share]);
    }
  };
  run_pipelined(session, {fill, judge});
}

std::vector<Outputs> Examinee::run(const std::vector<Word>& words) {
  std::vector<Outputs> answers(words.size());
  size_t size = 0;
  for (const Word& word : words) size += word.size();
  const size_t shares = std::min(words.size(), fresh_ || size >= kCallsWorthSharing ? sessions_.size() : 1);
  if (shares == 1) run_share(0, 1, words, answers);
  if (shares > 1) in_parallel(shares, [&](size_t share) { run_share(share, shares, words, answers); });
  for (const Outputs& answer : answers) calls += answer.size();
  for (const auto& session : sessions_) {
    if (!session->unexplained.empty()) unexplained = session->unexplained.begin()->second;
  }
  return answers;
}

std::vector<Outputs> Examinee::ask(const std::vector<Word>& words) {
  std::vector<Outputs> answers = run(words);
  if (breakdown) throw Breakdown(*breakdown);
  for (size_t i = 0; i < words.size(); ++i) {
    if (answers[i].size() < words[i].size() && !answers[i].ends_with(kUnjudged)) throw OutOfTime();
  }
  if (Clock::now() > deadline) throw OutOfTime();
  return answers;
}

}  // namespace understudy
