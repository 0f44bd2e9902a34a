#include "search/learn/model.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;

// "3:1 0:2", in which kNowhere is "-".
std::string pairs_text(const Pairs& pairs) {
  std::string text;
  for (const auto& [first, second] : pairs)
    text += fmt::format("{}{}:{}", text.empty() ? "" : " ", first, second == kNowhere ? "-" : std::to_string(second));
  return text;
}

uint32_t number_below(std::string_view digits, size_t limit) {
  uint32_t number = 0;
  const char* const end = digits.data() + digits.size();
  if (digits.empty() || std::from_chars(digits.data(), end, number).ptr != end || number >= limit)
    fail("\"{}\" is not a number below {}", digits, limit);
  return number;
}

Pairs read_pairs(const Value& text, size_t first_limit, size_t second_limit) {
  Pairs pairs;
  for (const std::string& pair : split(text.string(), ' ')) {
    const std::string second = pair.substr(pair.find(':') + 1);
    pairs.emplace_back(number_below(pair.substr(0, pair.find(':')), first_limit),
                       second == "-" ? kNowhere : number_below(second, second_limit));
  }
  return pairs;
}

// As JSON text, since the head's YAML keeps neither tags nor empty values.
std::string call_text(const Call& call, const Observation& seen = {}) {
  std::string text = "{";
  write_call(text, call, write_json);
  for (const auto& [key, value] : seen) write_member(text, key, value);
  return text + "}";
}

Step read_step(const Value& text) {
  Record members = parse_json(text.string()).record();
  return {take_call(members), take_observation(members)};
}

const List& items_of(const Value& list) {
  static const List none;
  return list.is(Kind::Null) ? none : list.list();
}

void read_machine(const Value& stored, Model& model) {
  Machine& machine = model.machine;
  machine.inputs = model.alphabet.calls.size();
  const List& rows = stored["transitions"].list();
  for (const Value& row : rows) {
    for (const auto& [output, next] : read_pairs(row, model.results.size(), rows.size()))
      machine.transitions.push_back({output, next});
  }
  if (machine.inputs == 0 || machine.inputs > kMostInputs || rows.empty() ||
      machine.transitions.size() != rows.size() * machine.inputs || in_order(machine) != machine)
    fail("its transitions do not fit its inputs");
}

Model read_model(const Value& stored, const Head& head) {
  Model model{{stored["subject"].string()}};
  if (stored.find("new")) model.alphabet.construction = read_step(stored["new"]);
  for (const Value& text : stored["inputs"].list()) {
    const Call& call = model.alphabet.calls.emplace_back(read_step(text).call);
    find_operation(head.subjects, call.subject, call.op);
  }
  for (const Value& text : items_of(stored["outputs"])) model.results.push_back(read_step(text).seen);
  read_machine(stored, model);
  if (const Value* suite = stored.find("suite")) {
    if ((*suite)["name"] != kSuiteName) fail("this understudy has no suite named {}", to_json((*suite)["name"]));
    const auto count = [&](std::string_view key) { return static_cast<uint64_t>((*suite)[key].integer()); };
    model.suite = {count("extra_states"), count("walks"), count("seed")};
    model.digest = from_hex((*suite)["digest"].string()).value_or(0);
    return model;
  }
  model.limit = stored["partial"].string();
  for (const Value& text : items_of(stored["traces"])) {
    Trace& trace = model.traces.emplace_back();
    for (const auto& [input, output] : read_pairs(text, model.machine.inputs, model.results.size())) {
      trace.word += static_cast<Input>(input);
      trace.outputs += output == kNowhere ? kUnjudged : output;
    }
  }
  return model;
}

}  // namespace

Example Model::example(const Trace& trace) const {
  Example made = alphabet.example(trace.word);
  for (size_t i = 0; i < trace.word.size(); ++i) made.steps[alphabet.opening() + i].seen = results[trace.outputs[i]];
  return made;
}

Model model_of(Learned learned, Alphabet alphabet, const std::vector<Observation>& results) {
  Model model{
      .alphabet = std::move(alphabet), .machine = std::move(learned.machine), .traces = std::move(learned.traces)};
  if (learned.end == Learned::End::Exact) std::tie(model.suite, model.digest) = std::tie(learned.suite, learned.digest);
  std::map<Output, Output> numbers{{kUnjudged, kUnjudged}};
  const auto renumber = [&](Output& output) {
    const auto [known, is_new] = numbers.try_emplace(output, numbers.size());
    if (is_new) model.results.push_back(results[output]);
    output = known->second;
  };
  for (Transition& transition : model.machine.transitions) renumber(transition.output);
  for (Trace& trace : model.traces) std::ranges::for_each(trace.outputs, renumber);
  return model;
}

Value to_value(const Model& model) {
  const auto& [subject, construction, calls] = model.alphabet;
  Record members{{"subject", subject}, {"from", "learned"}, {"states", model.machine.size()}, {"depth", model.depth()}};
  if (const std::optional<Suite>& suite = model.suite) {
    members.push_back({"suite", Record{{"name", kSuiteName},
                                       {"extra_states", suite->extra_states},
                                       {"walks", suite->walks},
                                       {"seed", suite->seed},
                                       {"digest", to_hex(model.digest)}}});
  } else {
    members.push_back({"partial", model.limit});
  }
  if (construction) members.push_back({"new", call_text(construction->call, construction->seen)});
  List inputs, outputs, rows, traces;
  for (const Call& call : calls) inputs.emplace_back(call_text(call));
  for (size_t i = 1; i < model.results.size(); ++i) outputs.emplace_back(to_json(model.results[i]));
  for (State state = 0; state < model.machine.size(); ++state) {
    Pairs row;
    for (size_t input = 0; input < calls.size(); ++input)
      row.emplace_back(model.machine.at(state, input).output, model.machine.at(state, input).next);
    rows.emplace_back(pairs_text(row));
  }
  for (const auto& [word, seen] : model.traces) {
    Pairs steps;
    for (size_t i = 0; i < word.size(); ++i) steps.emplace_back(word[i], seen[i]);
    traces.emplace_back(pairs_text(steps));
  }
  members.insert(members.end(), {{"inputs", inputs}, {"outputs", outputs}, {"transitions", rows}, {"traces", traces}});
  return members;
}

std::vector<Model> models_in(const Head& head) {
  std::vector<Model> models;
  for (const Value& stored : head.models) {
    const auto damaged = [&](std::string_view cause) {
      fail("the bundle's model of {} cannot be used: {}; record it again", to_json(stored["subject"]), cause);
    };
    try {
      models.push_back(read_model(stored, head));
    } catch (const Error& error) {
      damaged(error.what());
    } catch (const std::bad_variant_access&) {
      damaged("a member is missing or has the wrong type");
    }
  }
  return models;
}

}  // namespace understudy
