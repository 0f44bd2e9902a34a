#include "prove/contracts/trials.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

constexpr size_t kMostInputs = 40, kMostOutsideRequires = 8;
constexpr double kPatience = 5;  // seconds: the translation has already followed each input to its end

std::string subject_of(const ir::Definition& definition) {
  return definition.target.empty() ? "File" : definition.target;
}

// What the translation does with one input.
struct Prediction {
  std::unique_ptr<Attempt> attempt;
  std::optional<Walker> walker;
  Values inputs;
  List arguments;
  Term is_allowed;
  std::optional<Value> result;
  bool throws = false, is_approximate = false, is_too_long = false;
};

Prediction predict(Library& library, const Routine& routine, const Values& inputs, bool only_if_allowed) {
  Prediction made{std::make_unique<Attempt>(library, Mode::Run), {}, inputs, {}, truth(false)};
  Walker& walker = made.walker.emplace(*made.attempt, routine, inputs, truth(true));
  try {
    made.is_allowed = walker.precondition();
    if (made.is_allowed.is_false() && only_if_allowed) return made;
    walker.walk();
    Evaluator evaluate;
    if (evaluate.holds(walker.returns())) made.result = wire_form(settled(walker.result(), evaluate));
    for (const Raised& each : walker.raised()) made.throws |= evaluate.holds(each.state.reach);
    made.is_approximate = evaluate.is_approximate;
    walker.conclude();
  } catch (const TooLarge&) {
    made.attempt->left_code = made.is_too_long = true;
  }
  return made;
}

class Judge {
 public:
  Judge(const Routine& routine, Prediction& prediction, const Value& reply, Deadline deadline)
      : routine_(routine), prediction_(prediction), reply_(reply), deadline_(deadline) {}

  bool is_predicted() const { return prediction_.result || prediction_.throws; }

  bool agrees() const {
    const Value* result = reply_.find("return");
    if (!prediction_.result || !result) return prediction_.throws && reply_.find("error");
    return to_json(*result) == to_json(*prediction_.result) || prediction_.is_approximate ||
           !are_equal(prediction_.attempt->theory, from_wire(*result, *routine_.language),
                      from_wire(*prediction_.result, *routine_.language), true)
                .is_false();
  }

  std::optional<Violation> violation() const try {
    if (!is_certain(prediction_.is_allowed)) return std::nullopt;
    const bool has_answered = reply_.find("return") || reply_.find("error");
    for (const Obligation& each : prediction_.attempt->obligations) {
      if (each.rule == "untranslated" || (!has_answered && each.rule != "decreases" && each.rule != "hazard") ||
          !is_certain(each.fails))
        continue;
      return Violation{prediction_.arguments, reply_, each.place, each.rule, each.failure};
    }
    return is_predicted() && !prediction_.is_approximate ? std::nullopt : by_result_alone();
  } catch (const TooLarge&) {
    return std::nullopt;
  }

 private:
  bool is_certain(Term fact) const {
    if (fact.is(Op::Constant) || std::chrono::steady_clock::now() > deadline_) return fact.is_true();
    return prediction_.attempt->theory.decide({!fact}, deadline_).is(Answer::Kind::Unsatisfiable);
  }

  // Where the translation stops short, what the function returned can still be held to its `ensures`.
  std::optional<Violation> by_result_alone() const {
    const Value* result = reply_.find("return");
    const auto trusts = [](const auto& entry) { return is_among(entry.second.name, {"assume", "havoc", "skip"}); };
    if (!result || prediction_.attempt->left_code || std::ranges::any_of(routine_.contract->steps, trusts))
      return std::nullopt;
    Values finals = prediction_.inputs;
    for (size_t at = 0; at < finals.size(); ++at) {
      if (const Value* changed = reply_["changed"].find(std::to_string(at)))
        finals[at] = from_wire(*changed, *routine_.language);
    }
    for (const Clause& clause : routine_.contract->postconditions) {
      // Where an argument was changed through another name, the contract may mean it as it was.
      const auto is_false_of = [&](const Values& arguments) {
        return prediction_.walker && is_certain(!prediction_.walker->postcondition(
                                         clause, from_wire(*result, *routine_.language), arguments));
      };
      if (is_false_of(finals) && is_false_of(prediction_.inputs)) {
        return Violation{prediction_.arguments, reply_, clause.place, clause.rule, clause.quoted() + " is false"};
      }
    }
    return std::nullopt;
  }

  const Routine& routine_;
  Prediction& prediction_;
  const Value& reply_;
  Deadline deadline_;
};

}  // namespace

Stand::Stand(const fs::path& file, const std::vector<ir::Definition>& definitions, const CheckOptions& options) {
  const bool is_inside = !file.lexically_relative(options.root).string().starts_with("..");
  const fs::path root = is_inside ? options.root : file.parent_path();
  Launch launch{"the checked file",
                {.words = {file.lexically_relative(root).string()}, .root = root, .place = shown(file)}};
  launch.timeout = Seconds(std::min(options.timeout, kPatience));
  launch.environment = current_environment();
  launch.allow_side_effects = options.allow_side_effects;
  for (const ir::Definition& each : definitions) {
    auto subject = std::ranges::find(launch.subjects, subject_of(each), &Subject::name);
    if (subject == launch.subjects.end()) subject = launch.subjects.insert(subject, {subject_of(each), each.target});
    if (!each.exported) launch.environment["UNDERSTUDY_UNEXPORTED"] += each.operation + " ";
    if (!subject->find(each.operation)) subject->operations.push_back({each.operation});
  }
  started_ = std::async(std::launch::async, [this, launch] {
    session_ = host_.emplace(launch).open(Inputs::Invented);
    session_->impatient = true;
  });
}

std::vector<Value> Stand::run(const ir::Definition& definition, const std::vector<List>& calls) {
  if (calls.empty()) return {};
  started_.get();
  const auto* offered = session_->greeting.operations_of(subject_of(definition), definition.target, definition.name);
  if (offered && !offered->contains(definition.operation)) fail("the file does not export {}", definition.name);
  Batch batch;
  for (const List& arguments : calls) {
    batch.begin_unit(0, false);
    const std::string request =
        to_json(Record{{"subject", subject_of(definition)}, {"op", definition.operation}, {"args", arguments}});
    batch.text() += request.substr(1, request.size() - 2);
    batch.end_request();
  }
  session_->run(batch);
  std::vector<Value> replies;
  for (const Batch::Unit& unit : batch.units) {
    Value& reply = replies.emplace_back();
    if (unit.fate == Fate::Answered) reply = parse_json("{" + std::string(batch.reply(unit.first)) + "}");
    if (unit.fate == Fate::Hung || unit.fate == Fate::Crashed)
      reply = Record{{unit.fate == Fate::Hung ? "hang" : "crash", batch.failures[unit.first]}};
  }
  return replies;
}

std::string call_text(const std::string& name, const List& arguments, const Value& reply) {
  const auto text = [](const Value& value) {
    return value.is(Tag::Undefined) ? "undefined" : abridged(to_json(value), 200);
  };
  std::vector<std::string> texts;
  std::ranges::transform(arguments, std::back_inserter(texts), text);
  const std::string call = name + "(" + joined(texts, ", ") + ")";
  if (const Value* result = reply.find("return")) return call + " returns " + text(*result);
  if (const Value* error = reply.find("error"))
    return call + " throws " + ((*error)["type"].is(Kind::String) ? (*error)["type"].string() : text(*error));
  return call + (reply.find("hang") ? " does not return" : " crashes");
}

Trials try_out(Library& library, const Routine& routine, const ir::Definition& definition, Stand& stand,
               const std::vector<Values>& inputs, Deadline deadline) {
  Trials found;
  std::vector<Prediction> predictions;
  std::vector<List> calls;
  std::set<std::string> seen;
  size_t outside = 0, unfinished = 0;
  for (const Values& each : inputs) {
    if (calls.size() >= kMostInputs + outside || unfinished > 3) break;
    List arguments;
    std::ranges::transform(each, std::back_inserter(arguments), wire_form);
    if (!seen.insert(to_json(arguments)).second) continue;
    Prediction prediction = predict(library, routine, each, outside >= kMostOutsideRequires);
    const bool is_predicted = prediction.result || prediction.throws, is_outside = prediction.is_allowed.is_false();
    if (prediction.is_too_long) is_outside ? outside += kMostOutsideRequires : ++unfinished;
    found.left_code |= prediction.attempt->left_code && !is_outside && !prediction.is_too_long;
    const bool is_telling =
        is_predicted || (!is_outside && (!prediction.attempt->left_code || !prediction.attempt->obligations.empty()));
    if (!is_telling) continue;
    prediction.arguments = std::move(arguments);
    outside += is_outside;
    calls.push_back(prediction.arguments);
    predictions.push_back(std::move(prediction));
  }
  std::vector<Value> replies;
  try {
    replies = stand.run(definition, calls);
  } catch (const Error& error) {
    throw Obstacle{routine.function->place, std::string("it could not be run: ") + error.what()};
  }
  for (size_t at = 0; at < replies.size() && !found.violation; ++at) {
    if (replies[at].is(Kind::Null)) continue;
    const Judge judge(routine, predictions[at], replies[at], deadline);
    if (judge.is_predicted() && !judge.agrees()) {
      found.mismatch =
          call_text(definition.name, calls[at], replies[at]) + ", but its translation " +
          (predictions[at].result ? "returns " + abridged(to_json(predictions[at].result.value_or(Value())), 200)
                                  : "throws");
      continue;
    }
    found.agreed += judge.is_predicted();
    found.violation = judge.violation();
  }
  return found;
}

}  // namespace understudy::contracts
