#include "prove/contracts/trials.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/symbolic/copies.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

constexpr size_t kMostInputs = 40, kMostOutsideRequires = 8;
constexpr double kPatience = 5;  // seconds: the translation has already followed each input to its end

std::string subject_of(const ir::Definition& definition) {
  return definition.target.empty() ? "File" : definition.target;
}

Prediction predict(Library& library, const Routine& routine, const Values& inputs, bool only_if_allowed) {
  Prediction made{std::make_unique<Attempt>(library, routine, Mode::Run), {}, inputs, {}, truth(false)};
  Walker& walker = made.walker.emplace(*made.attempt, routine, inputs, truth(true));
  bool has_ended = false;
  try {
    made.is_allowed = walker.precondition();
    if (made.is_allowed.is_false() && only_if_allowed) return made;
    walker.walk();
    has_ended = true;
    Evaluator evaluate;
    if (evaluate.holds(walker.returns())) {
      made.result = wire_form(settled(walker.result(), evaluate));
      for (const Symbolic& each : walker.finals()) made.finals.push_back(wire_form(settled(each, evaluate)));
    }
    for (const Raised& each : walker.raised()) made.throws |= evaluate.holds(each.state.reach);
    made.is_approximate = evaluate.is_approximate;
    walker.conclude();
  } catch (const TooLarge&) {
    // A result that cannot be computed here can still be seen, by running.
    made.is_too_long = !has_ended;
    made.attempt->left_code |= !has_ended;
    made.result.reset();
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
    for (size_t at = 0; at < prediction_.finals.size(); ++at) {
      const Value* changed = reply_["changed"].find(std::to_string(at));
      if (changed && !may_be_equal(*changed, prediction_.finals[at])) return false;
    }
    return may_be_equal(*result, *prediction_.result);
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
  bool may_be_equal(const Value& a, const Value& b) const {
    const ir::FrontEnd& language = *routine_.language;
    return to_json(a) == to_json(b) || prediction_.is_approximate ||
           !are_equal(prediction_.attempt->theory, from_wire(a, language), from_wire(b, language), true).is_false();
  }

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
      if (prediction_.walker &&
          is_certain(!prediction_.walker->postcondition(clause, from_wire(*result, *routine_.language), finals))) {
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
    if (!subject->find(each.operation)) subject->operations.push_back({each.operation});
  }
  std::map<fs::path, std::string> copies;
  const auto runnable = ir::front_end_of(file)->runnable;
  if (const auto copy = runnable ? runnable(definitions, {}) : std::nullopt) copies[fs::canonical(file)] = *copy;
  started_ = std::async(std::launch::async, [=, this] { session_ = open_copies(host_.emplace(launch), copies); });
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
  if (const Value* result = reply.find("return")) {
    std::string said = call + " returns " + text(*result);
    for (size_t at = 0; at < arguments.size(); ++at) {
      if (const Value* changed = reply["changed"].find(std::to_string(at)))
        said += fmt::format(", and changes argument {} to {}", at + 1, text(*changed));
    }
    return reply.find("changed") ? said + "; `old(x)` is `x` before that" : said;
  }
  if (const Value* error = reply.find("error"))
    return call + " throws " + ((*error)["type"].is(Kind::String) ? (*error)["type"].string() : text(*error));
  return call + (reply.find("hang") ? " does not return" : " crashes");
}

bool Trials::is_full() const { return predictions_.size() >= kMostInputs + outside_ || unfinished_ > 3; }

void Trials::add(const Values& inputs) {
  List arguments;
  std::ranges::transform(inputs, std::back_inserter(arguments), wire_form);
  if (!seen_.insert(to_json(arguments)).second) return;
  Prediction made = predict(library_, routine_, inputs, outside_ >= kMostOutsideRequires);
  const Attempt& attempt = *made.attempt;
  const bool is_outside = made.is_allowed.is_false();
  if (made.is_too_long) is_outside ? outside_ += kMostOutsideRequires : ++unfinished_;
  left_code |= attempt.left_code && !is_outside && !made.is_too_long;
  may_be_allowed |= !is_outside;
  allowed += made.is_allowed.is_true();
  expects_violation |= !is_outside && std::ranges::any_of(attempt.obligations, &Term::is_true, &Obligation::fails);
  if (!made.result && !made.throws && (is_outside || (attempt.left_code && attempt.obligations.empty()))) return;
  made.arguments = std::move(arguments);
  outside_ += is_outside;
  predictions_.push_back(std::move(made));
}

std::optional<Violation> Trials::run(const ir::Definition& definition, Stand& stand, Deadline deadline) {
  std::vector<Prediction> predictions = std::exchange(predictions_, {});
  std::vector<List> calls;
  std::ranges::transform(predictions, std::back_inserter(calls), &Prediction::arguments);
  std::vector<Value> replies;
  try {
    replies = stand.run(definition, calls);
  } catch (const Error& error) {
    throw Obstacle{routine_.function->place, std::string("it could not be run: ") + error.what()};
  }
  std::string mismatch;
  for (size_t at = 0; at < replies.size(); ++at) {
    if (replies[at].is(Kind::Null)) continue;
    const Judge judge(routine_, predictions[at], replies[at], deadline);
    if (judge.is_predicted() && !judge.agrees()) {
      const std::optional<Value>& result = predictions[at].result;
      mismatch = call_text(definition.name, calls[at], replies[at]) + ", but its translation " +
                 (result ? "returns " + abridged(to_json(*result), 200) : "throws");
      continue;
    }
    agreed += judge.is_predicted();
    if (std::optional<Violation> violation = judge.violation()) return violation;
  }
  if (!mismatch.empty()) throw Obstacle{routine_.function->place, mismatch};
  return std::nullopt;
}

}  // namespace understudy::contracts
