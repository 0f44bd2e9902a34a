#include "bundles/corpus.hpp"

#include <algorithm>
#include <map>

#include "bundles/compare.hpp"
#include "bundles/equality.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {
namespace {

constexpr std::string_view kIdPrefix = R"({"id":")";

std::string_view without_provenance(std::string_view line) { return line.substr(0, line.rfind(R"(,"from":")")); }

// A test says more about a call than "explored" does, and sorts after it.
bool comes_first(std::string_view a, std::string_view b) {
  const std::string_view x = without_provenance(a);
  const std::string_view y = without_provenance(b);
  return x != y ? x < y : a > b;
}

// `"subject":"Words","op":"split"`. A name holds no bare quote, so `",` can only end one.
std::string_view first_operation(std::string_view line) {
  line.remove_prefix(std::min(line.find(R"("subject":")"), line.size()));
  return line.substr(0, line.find("\",\"", line.find(R"(,"op":")")));
}

// A test's mock has no parameters' names, and answers sooner than the real thing.
std::string behaviour_key(Observation seen) {
  for (const char* key : {"parameters", "unawaited"}) take(seen, key);
  return equality_key(seen, true);
}

bool same_behaviour(const Example& a, const Example& b, const std::vector<Rule>& rules) {
  Identities identities;
  return std::ranges::equal(a.steps, b.steps, [&](const Step& x, const Step& y) {
    if (behaviour_key(x.seen) == behaviour_key(y.seen)) return true;
    const Comparison how{.rules = rules_of(x.call.name(), rules)};
    return !how.rules.empty() && compare(x, y.seen, how, identities).mismatches.empty();
  });
}

}  // namespace

void ExampleSet::add_lines(std::string lines) {
  std::unique_lock lock(mutex_);
  std::string_view rest = storage_.emplace_back(std::move(lines));
  lock.unlock();
  std::vector<Entry> added;
  while (!rest.empty()) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.empty()) continue;
    added.push_back({hash_of(first_operation(line)), from_hex(line.substr(kIdPrefix.size(), 16)).value_or(0), line});
  }
  lock.lock();
  entries_.insert(entries_.end(), added.begin(), added.end());
}

void ExampleSet::add(const Example& example) {
  std::string line;
  write_example(line, example);
  add_lines(line + "\n");
}

void ExampleSet::sort() {
  std::erase_if(entries_, [](const Entry& entry) { return entry.line.empty(); });
  const auto before = [](const Entry& a, const Entry& b) {
    return a.group != b.group ? a.group < b.group : a.id != b.id ? a.id < b.id : comes_first(a.line, b.line);
  };
  const auto unsorted = std::ranges::is_sorted_until(entries_, before);
  const auto middle = unsorted + (entries_.end() - unsorted) / 2;
  in_parallel(2, [&](size_t half) { std::sort(half ? middle : unsorted, half ? entries_.end() : middle, before); });
  std::inplace_merge(unsorted, middle, entries_.end(), before);
  std::inplace_merge(entries_.begin(), unsorted, entries_.end(), before);
  const auto repeats = std::ranges::unique(entries_, [](const Entry& a, const Entry& b) {
    return a.id == b.id && without_provenance(a.line) == without_provenance(b.line);
  });
  entries_.erase(repeats.begin(), repeats.end());
}

void ExampleSet::resolve_conflicts(const std::vector<Rule>& rules, std::vector<Gap>& gaps) {
  struct Best {
    size_t index, noise;
    bool disputed;
  };
  ExampleText text;
  for (size_t first = 0, end = 1; first < size(); first = end++) {
    while (end < size() && entries_[end].id == entries_[first].id) ++end;
    if (end == first + 1) continue;
    std::map<std::string, Best> by_input;
    for (size_t i = first; i < end; ++i) {
      text.scan(entries_[i].line);
      std::string input;
      size_t noise = 0;
      for (const StepText& step : text.steps) {
        input += step.input;
        noise += step.noise.size();
      }
      const auto [found, is_new] = by_input.try_emplace(input, Best{i, noise, false});
      if (is_new) continue;
      Best& best = found->second;
      const bool agree =
          same_behaviour(parse_example(entries_[best.index].line), parse_example(entries_[i].line), rules);
      best.disputed = best.disputed || (noise + best.noise == 0 && !agree);
      remove(noise < best.noise ? std::exchange(best, {i, noise, best.disputed}).index : i);
    }
    for (const auto& [input, best] : by_input) {
      if (!best.disputed) continue;
      add_gap(gaps, {"conflict", parse_example(entries_[best.index].line).steps.back().call.name(), "",
                     "one input was seen to give different results, so it is left out",
                     "if the subject keeps state between calls, give it `stateful: true`"});
      remove(best.index);
    }
  }
  sort();
}

Head load_corpus(const fs::path& path, ExampleSet& examples, const ExampleVisitor& visit) {
  if (!fs::exists(path)) fail("{}: no such corpus; run `understudy record` first", shown(path));
  LineReader lines(path);
  std::string first;
  lines.next_block(first);
  const std::string_view head_line = std::string_view(first).substr(0, first.find('\n'));
  if (!head_line.starts_with(R"({"format":)")) fail("{}:1: not a corpus that `understudy record` wrote", shown(path));
  Head head = read_head(YamlNode::parse(head_line, shown(path)));
  first.erase(0, head_line.size());
  std::mutex reading;
  in_parallel(core_count(), [&](size_t thread) {
    while (true) {
      std::unique_lock lock(reading);
      std::string block = std::exchange(first, {});
      if (block.empty() && !lines.next_block(block)) return;
      uint64_t number = lines.first_line();
      lock.unlock();
      for (std::string_view rest = block; !rest.empty(); ++number) {
        const std::string_view line = trimmed(take_line(rest));
        if (line.empty()) continue;
        try {
          if (!line.starts_with(kIdPrefix)) fail("not an example");
          if (visit) visit(parse_example(line), thread);
        } catch (const Error& error) {
          fail("{}:{}: {}; restore the corpus, or record it again", shown(path), number, error.what());
        }
      }
      examples.add_lines(std::move(block));
    }
  });
  return head;
}

void save_corpus(const fs::path& path, const Head& head, const ExampleSet& examples) {
  AtomicFile file(path);
  std::string pending;
  write_bare_json(pending, to_record(head));  // it is read as YAML, which knows no tags
  pending += '\n';
  for (size_t i = 0; i < examples.size(); ++i) {
    pending.append(examples[i]) += '\n';
    if (pending.size() < (size_t{256} << 10)) continue;
    file.write(pending);
    pending.clear();
  }
  file.write(pending);
  file.commit();
}

}  // namespace understudy
