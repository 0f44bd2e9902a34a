#include "adapters/translator.hpp"

#include <algorithm>

#include "adapters/outcalls.hpp"
#include "adapters/states.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/json_scan.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

// The number of the object that stands in for a legacy's functions; recorded objects are numbered from 1.
int64_t stand_in_number(const Route& route, const Head& head) {
  return 1'000'000'000 + (route.subject - head.subjects.data());
}

bool has_tag(std::string_view json) { return json.find("{\"$") != std::string_view::npos; }

std::string names_text(std::string_view subject, std::string_view op) {
  return fmt::format(R"("subject":{},"op":{})", to_json(subject), to_json(op));
}

Value evaluate(const Expression& expression, const std::vector<Binding>& bindings, const std::string& place) try {
  return expression.evaluate(bindings);
} catch (const Error& error) {
  fail("{}: `{}` fails on {} = {}: {}", place, expression.text(), bindings[0].name,
       abridged(to_json(*bindings[0].value), 200), error.what());
}

// Whether step `index` is the first that needs its subject's stand-in object.
bool constructs(const Example& example, size_t index, const Route& route) {
  if (!route.construction) return false;
  const auto same_subject = [&](const Step& step) { return step.call.subject == route.subject->name; };
  return std::none_of(example.steps.begin(), example.steps.begin() + index, same_subject);
}

Record without_empty(Record members) {
  std::erase_if(members, [](const Member& member) { return member.key == "kwargs" && member.value == Record(); });
  return members;
}

}  // namespace

Translator::Translator(const Head& head, const Program& legacy, const Greeting& greeting)
    : Translator(head, Adapter{.replacement = legacy}, greeting) {
  same_language_ = true;
  for (Route& route : routes_) route.how.same_language = true;
}

Translator::Translator(const Head& head, Adapter adapter, const Greeting& greeting)
    : head_(head),
      adapter_(std::move(adapter)),
      shim_(adapter_.replacement.form == Program::Form::Require),
      keywords_(greeting.keywords),
      same_language_(!head.language.empty() && head.language == greeting.language),
      has_undefined_(greeting.language == "javascript"),
      audience_(same_language_ ? Audience::SameLanguage
                : shim_        ? Audience::OtherLanguage
                               : Audience::Server),
      sent_classes_(adapter_.classes) {
  for (const auto& [name, kind] : greeting.names) {
    if (kind == "class" && !same_language_) sent_classes_.emplace(name, name);
  }
  for (const Subject& subject : head.subjects) {
    for (const Operation& operation : subject.operations) {
      const Route& route = routes_.emplace_back(make_route(subject, operation, greeting));
      by_operation_[&operation] = by_text_[stored_names_.emplace_back(names_text(subject.name, operation.name))] =
          route.index;
    }
  }
}

Route Translator::make_route(const Subject& subject, const Operation& operation, const Greeting& greeting) {
  static const SubjectMapping unmapped;
  const auto found = adapter_.subjects.find(subject.name);
  const SubjectMapping& mapped = found == adapter_.subjects.end() ? unmapped : found->second;
  Route route{routes_.size(), subject.name + "." + operation.name, &subject, &operation};
  if (const auto own = mapped.operations.find(operation.name); own != mapped.operations.end())
    route.mapping = own->second;
  if (const auto made = mapped.operations.find(kNew); made != mapped.operations.end() && !subject.find(kNew)) {
    route.construction = made->second;
  }
  route.state = mapped.state ? mapped.state : subject.state;
  route.sent_subject = !shim_ && mapped.target && !mapped.target->empty() ? *mapped.target : subject.name;
  route.sent_op = route.mapping.call.empty() ? operation.name : route.mapping.call;
  route.sent_names = names_text(route.sent_subject, route.sent_op);
  route.how = {same_language_, head_.observes, {}, adapter_.errors, adapter_.classes, !route.mapping.reshapes()};
  route.how.rules = rules_of(route.name, head_.declared.rules);
  // The callers of an operation that is mapped have to change anyway, and a server has no promises to show.
  if (!shim_ || !head_.observes || mapped.operations.contains(operation.name))
    route.how.rules.push_back({.path = {PathStep::key("async")}, .ignore = true});
  route.calls_verbatim =
      !route.mapping.reshapes() && !route.construction && (operation.name != kNew || route.sent_op == kNew);
  route.replies_verbatim = !route.mapping.result && !route.construction && !route.how.has_placeholders();

  const std::string& subject_place = mapped.place.empty() ? adapter_.replacement.place : mapped.place;
  const auto* offered =
      greeting.operations_of(route.sent_subject, mapped.target.value_or(subject.target), subject_place);
  if (!offered) return route;
  if (const auto own = offered->find(route.sent_op); own != offered->end()) {
    route.parameters = own->second;
    return route;
  }
  std::vector<std::string> classes;
  for (const auto& [name, kind] : greeting.names) {
    if (kind != "function") classes.push_back(name);
  }
  fail("{}: the replacement has no operation \"{}\" for {}{}\nMap it in adapter.yml: subjects: {{{}: {{{}}}}}",
       route.mapping.place.empty() ? subject_place : route.mapping.place, route.sent_op, route.name,
       suggestion(route.sent_op, keys_of(*offered)), subject.name,
       (offered->empty() || operation.name == kNew) && !classes.empty()
           ? "target: " + classes[0]
           : fmt::format("operations: {{{}: {{call: NAME}}}}", operation.name));
}

const Route& Translator::route(const Call& call) const {
  return routes_[by_operation_.at(&find_operation(head_.subjects, call.subject, call.op))];
}

const Route& Translator::route(const StepText& step, const Route* guess) const {
  const std::string_view names(step.input.data(), step.op.data() + step.op.size());
  if (guess && names == stored_names_[guess->index]) return *guess;
  const auto found = by_text_.find(names);
  if (found == by_text_.end()) fail("an example calls {}, which is not among the subjects", names);
  return routes_[found->second];
}

Value Translator::sendable(const Value& value) const { return for_audience(value, audience_, sent_classes_); }

Call Translator::reshaped(Call call, const Mapping& mapping, const std::vector<std::string>& parameters) const {
  if (mapping.reshapes()) {
    const Value args = std::move(call.args);
    const Value kwargs = std::exchange(call.kwargs, {});
    const std::vector<Binding> bindings{{"args", &args}, {"kwargs", &kwargs}};
    call.args = mapping.args ? List() : args.list();
    for (size_t i = 0; mapping.args && i < mapping.args->size(); ++i) {
      call.args.push_back(evaluate((*mapping.args)[i], bindings, mapping.place));
    }
    // What this call did not pass is left to the program's default.
    while (mapping.args && !call.args.empty() && call.args.back().is(Tag::Undefined)) call.args.pop_back();
    for (const auto& [name, expression] : mapping.kwargs) {
      Value value = evaluate(expression, bindings, mapping.place);
      if (!value.is(Tag::Undefined)) call.kwargs.push_back({name, std::move(value)});
    }
    if (!has_undefined_) {
      const auto defined = [](Value part) { return part.is(Tag::Undefined) ? Value() : std::move(part); };
      for (Value& argument : call.args) {
        if (holds(argument, Tag::Undefined)) argument = rewritten(argument, defined);
      }
    }
  }
  if (audience_ != Audience::SameLanguage || !sent_classes_.empty()) {
    for (Value& argument : call.args) argument = sendable(argument);
    for (Member& member : call.kwargs) member.value = sendable(member.value);
  }
  if (keywords_ || call.kwargs.empty()) return call;
  // Keywords go to the parameters of those names if there are such, and else make up a last argument.
  const auto position = [&](const Member& member) -> size_t {
    return std::ranges::find(parameters, member.key) - parameters.begin();
  };
  const auto placed = [&](const Member& member) {
    return position(member) >= call.args.size() && position(member) < parameters.size();
  };
  Record keywords = std::exchange(call.kwargs, {});
  if (!std::ranges::all_of(keywords, placed)) {
    const bool block_last = !call.args.empty() && call.args.back().is(Tag::Callback);
    call.args.emplace(call.args.end() - (block_last ? 1 : 0), std::move(keywords));
    return call;
  }
  for (Member& member : keywords) {
    call.args.resize(std::max(call.args.size(), position(member) + 1),
                     has_undefined_ ? Value(Tag::Undefined, {}) : Value());
    call.args[position(member)] = std::move(member.value);
  }
  return call;
}

Value Translator::translated_answer(Value answer) const {
  if (!answer.is(Kind::Record)) fail("each of \"answers\" is a record with `to`, and `return` or `error`");
  Record& members = answer.record();
  const auto mapped =
      answer["to"].is(Kind::String) ? adapter_.externals.find(answer["to"].string()) : adapter_.externals.end();
  if (mapped != adapter_.externals.end()) {
    const Mapping& mapping = mapped->second;
    if (!mapping.call.empty()) set(members, "to", mapping.call);
    if (mapping.async) set(members, "async", true);
    if (Value* result = find(members, "return"); result && mapping.result) {
      *result = evaluate(*mapping.result, {{"result", result}}, mapping.place);
    }
  }
  if (Value* error = find(members, "error"); error && (*error)["type"].is(Kind::String)) {
    const auto renamed = adapter_.errors.find((*error)["type"].string());
    if (renamed != adapter_.errors.end()) set(error->record(), "type", renamed->second[0]);
  }
  return sendable(answer);
}

void Translator::send(Batch& batch, const Call& call, const Route& route, bool cover) const {
  const auto write = [&](const Call& sent) {
    write_call(batch.text(), sent, shim_ ? write_json : write_bare_json);
    if (cover) batch.text() += R"(,"cover":true)";
    if (shim_ && has_state(head_)) add_probes(batch.text(), sent);
    batch.end_request();
  };
  const bool as_it_is = route.calls_verbatim && audience_ == Audience::SameLanguage && sent_classes_.empty() &&
                        call.kwargs.empty() && call.answers.empty() && route.sent_names == stored_names_[route.index];
  if (as_it_is) return write(call);
  const bool stand_in = route.construction && call.op == kNew;
  const Mapping& mapping = stand_in ? *route.construction : route.mapping;
  Call sent = reshaped(call, mapping, route.parameters);
  sent.subject = route.sent_subject;
  if (!mapping.call.empty()) sent.op = mapping.call;
  if (route.construction) sent.on = stand_in_number(route, head_);
  // To a shim, a factory is a function that hands an object out.
  if (shim_ && call.op == kNew && sent.op != kNew) sent.binds = {*std::exchange(sent.on, std::nullopt)};
  for (Value& answer : sent.answers) answer = translated_answer(std::move(answer));
  write(sent);
}

void Translator::add(Batch& batch, const Example& example, bool cover) const {
  const auto stateful = [&](const Step& step) { return route(step.call).subject->stateful; };
  batch.begin_unit(route(example.steps.back().call).index,
                   example.trace && std::ranges::any_of(example.steps, stateful));
  for (size_t i = 0; i < example.steps.size(); ++i) add_step(batch, example, i, cover);
  add_drops(batch, example);
}

void Translator::add_step(Batch& batch, const Example& example, size_t index, bool cover) const {
  const Call& call = example.steps[index].call;
  const Route& taken = route(call);
  if (constructs(example, index, taken)) {
    Call construction{call.subject, std::string(kNew)};
    if (taken.construction->reshapes())
      std::tie(construction.args, construction.kwargs) = std::tie(call.args, call.kwargs);
    send(batch, construction, taken, false);
  }
  send(batch, call, taken, cover);
}

void Translator::add_drop(Batch& batch, const Route& route, std::string_view number) {
  batch.text().append(names_text(route.sent_subject, kDrop)).append(R"(,"on":)").append(number).append(R"(,"args":[])");
  batch.end_request();
}

void Translator::add_drops(Batch& batch, const Example& example) const {
  if (!example.trace && adapter_.subjects.empty()) return;
  for (size_t i = 0; i < example.steps.size(); ++i) {
    const auto& [call, seen, noise] = example.steps[i];
    const Route& taken = route(call);
    if (call.op == kNew && call.on && !find(seen, "error")) add_drop(batch, taken, std::to_string(*call.on));
    for (const Value& number : call.binds) add_drop(batch, taken, to_json(number));
    if (constructs(example, i, taken)) add_drop(batch, taken, std::to_string(stand_in_number(taken, head_)));
  }
}

bool Translator::add_verbatim(Batch& batch, const ExampleText& example, const std::vector<const Route*>& routes) const {
  const bool tags_stay = shim_ && audience_ == Audience::SameLanguage && sent_classes_.empty();
  bool fresh = false;
  for (size_t i = 0; i < routes.size(); ++i) {
    const StepText& step = example.steps[i];
    if (!routes[i]->calls_verbatim || !step.positional || (!tags_stay && has_tag(step.input))) return false;
    if (example.trace && (!step.binds.empty() || has_tag(step.input)) && has_state(head_)) return false;
    fresh = fresh || routes[i]->subject->stateful;
  }
  batch.begin_unit(routes.back()->index, fresh);
  for (size_t i = 0; i < routes.size(); ++i) {
    batch.text()
        .append(routes[i]->sent_names)
        .append(example.steps[i].input.substr(stored_names_[routes[i]->index].size()));
    batch.end_request();
  }
  for (size_t i = 0; example.trace && i < routes.size(); ++i) {
    const StepText& step = example.steps[i];
    if (inside(step.op) == kNew && step.output.starts_with("\"return\"")) add_drop(batch, *routes[i], step.on);
    for (std::string_view numbers = inside(step.binds); !numbers.empty();)
      add_drop(batch, *routes[i], take_item(numbers));
  }
  return true;
}

Observation Translator::observation(std::string_view reply, const Call& call, Record& extras) const {
  const Route& taken = route(call);
  try {
    extras = parse_members(reply);
  } catch (const Error& error) {
    return {{"crash", fmt::format("wrote a line that is no reply ({})", error.what())}};
  }
  Observation seen = take_observation(extras);
  Value* result = find(seen, "return");
  Value* error = find(seen, "error");
  if (!result && !error) return {{"crash", "replied with neither `return` nor `error`"}};
  if (error) {
    if (!error->is(Kind::Record)) *error = Record{{"type", "Error"}, {"message", *error}};
    // Some languages write every member of a reply.
    if (result && result->is(Kind::Null)) take(seen, "return");
  } else if (call.op == kNew) {
    *result = Value();
  } else if (taken.mapping.result) {
    const Value args = taken.mapping.result->uses("args") ? call.args : List();
    const Value kwargs = call.kwargs;
    try {
      *result = taken.mapping.result->evaluate({{"result", result}, {"args", &args}, {"kwargs", &kwargs}});
      if (result->is(Tag::Undefined) && !has_undefined_) *result = Value();
    } catch (const Error& cause) {
      *result = Value(Tag::Opaque, fmt::format("`{}` fails on {}: {}", taken.mapping.result->text(),
                                               abridged(to_json(*result), 200), cause.what()));
    }
  }
  if (const Value* self = find(extras, "self"); self && taken.state) project_state(seen, *taken.state, *self);
  if (const Value* selves = find(extras, "selves"); selves && selves->is(Kind::List))
    project_others(seen, call, selves->list(), routes_);
  return seen;
}

void Translator::read_step(const Batch& batch, const Batch::Unit& unit, const Example& example, uint32_t& request,
                           Run& run) const {
  const size_t index = run.seen.size();
  const Call& call = example.steps[index].call;
  const auto next = [&]() -> Observation {
    if (request < unit.answered) return observation(batch.reply(unit.first + request++), call, run.extras.back());
    return {{unit.fate == Fate::Hung     ? "hang"
             : unit.fate == Fate::Denied ? "denied"
                                         : "crash",
             batch.failures.at(unit.first)}};
  };
  run.extras.emplace_back();
  const bool constructed = constructs(example, index, route(call));
  Observation made = constructed ? next() : Observation();
  run.seen.push_back(next());
  if (constructed && !find(made, "return")) run.seen.back() = std::move(made);
  align_outcalls(run.seen.back(), example.steps[index].seen, adapter_, keywords_);
}

Run Translator::read(const Batch& batch, const Batch::Unit& unit, const Example& example) const {
  Run run;
  if (unit.fate == Fate::NotRun) return run;
  uint32_t request = 0;
  while (run.seen.size() < example.steps.size() && !run.failed()) read_step(batch, unit, example, request, run);
  const bool failed_in_drop =
      unit.fate != Fate::Answered && unit.fate != Fate::Denied && !run.failed() && find(run.seen[0], "return");
  if (failed_in_drop) run.seen.back() = {{"crash", "when its object was dropped, " + batch.failures.at(unit.first)}};
  return run;
}

std::string failure_phrase(const Value& failure) { return split(failure.string(), ';')[0]; }

bool Run::failed() const {
  return !seen.empty() && (find(seen.back(), "crash") || find(seen.back(), "hang") || denial());
}

const Value* Run::denial() const { return seen.empty() ? nullptr : find(seen.back(), "denied"); }

void Translator::reshape_expected(Step& step) const {
  if (Value* calls = find(step.seen, "calls"); calls && calls->is(Kind::List)) {
    for (Value& made : calls->list()) {
      static const Mapping unmapped;
      const auto mapped =
          made["to"].is(Kind::String) ? adapter_.externals.find(made["to"].string()) : adapter_.externals.end();
      const Mapping& mapping = mapped == adapter_.externals.end() ? unmapped : mapped->second;
      if (&mapping == &unmapped && (keywords_ || !made.find("kwargs"))) continue;
      Call call = reshaped(take_call(made.record()), mapping, {});
      made = without_empty(
          {{"to", mapping.call.empty() ? made["to"] : mapping.call}, {"args", call.args}, {"kwargs", call.kwargs}});
    }
  }
  const Route& taken = route(step.call);
  if (!taken.mapping.reshapes() && (keywords_ || step.call.kwargs.empty())) return;
  std::optional<Value> changed = take(step.seen, "changed");
  if (!changed) return;
  Call after = step.call;
  for (const auto& [key, value] : changed->record()) {
    (find(after.kwargs, key) ? *find(after.kwargs, key) : after.args.at(std::stoul(key))) = value;
  }
  const Call before = reshaped(step.call, taken.mapping, taken.parameters);
  after = reshaped(std::move(after), taken.mapping, taken.parameters);
  Record mapped;
  for (size_t i = 0; i < after.args.size(); ++i) {
    if (i >= before.args.size() || after.args[i] != before.args[i])
      mapped.push_back({std::to_string(i), after.args[i]});
  }
  for (const Member& member : after.kwargs) {
    if (Value(before.kwargs)[member.key] != member.value) mapped.push_back(member);
  }
  // If the mapping drops the argument that changed, the program cannot change it, and that is a difference.
  step.seen.push_back({"changed", mapped.empty() ? Record{{"unmapped", *changed}} : mapped});
}

}  // namespace understudy
