#include "synthesize/static/test_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <variant>

#include "bundles/asserted.hpp"
#include "bundles/text.hpp"
#include "sources/terms/assertions.hpp"
#include "sources/terms/literal_values.hpp"

namespace understudy::statics {
namespace {

struct Object {
  size_t unit;
};
struct Result {
  size_t unit, step;
};
// What is known of an expression; at first, nothing.
using Known = std::variant<std::monostate, Value, Reference, Object, Result>;

class Run {
 public:
  Run(const TestCase& test, const TestFile& file) : file_(file) {
    if (!std::ranges::all_of(test.shared, [&](const Term* statement) { return share(*statement); })) return;
    given_ = test.given;
    given_.erase("");
    for (const auto& [name, term] : given_) names_.erase(name);
    for (const Term* statement : test.steps) {
      if (!run(*statement)) return;
    }
  }

  std::vector<Extracted> take() {
    std::erase_if(units_, [](const Extracted& unit) { return unit.lines.empty(); });
    for (auto& [example, lines] : units_) {
      while (!is_asserted(example.steps.back())) example.steps.pop_back();
      example.from = fmt::format("static:{}:{}", file_.name, lines[0]);
    }
    return std::move(units_);
  }

 private:
  static bool is_asserted(const Step& step) { return *find(step.seen, kAsserted) != "returns"; }

  // A statement outside the test. False if it may change how the legacy behaves.
  bool share(const Term& statement) {
    const std::string target = statement.is(Form::Assign) ? dotted(statement[0]) : "";
    if (statement.is(Form::Function)) {
      names_[statement.text] = {};
    } else if (target == "*") {
      const Reference all{statement[1].text};
      if (file_.legacy.owns(all, file_.path, file_.subjects)) wildcard_ = all;
    } else if (statement.is(Form::Assign) && statement[0].is(Form::Name)) {
      // An object that is made here has the state that other tests left it in.
      const Known value = statement[1].is(Form::Call) ? Known() : evaluate(statement[1]);
      const bool fixed = std::holds_alternative<Reference>(value) ||
                         (std::holds_alternative<Value>(value) && !file_.reassigned.contains(target));
      names_[target] = fixed ? value : Known();
      return !statement[1].is(Form::Call) || !mocks(statement[1]);
    } else if (called(statement) != "unittest.main") {
      const bool harmless = !mocks(statement) && !names_legacy(statement);
      forget(statement);
      return harmless;
    }
    return true;
  }

  static bool mocks(const Term& statement) {
    bool may = false;
    for_each_term(statement, [&](const Term& part) {
      may = may || is_among(part.text, {"jest", "vi", "sinon", "mock", "patch", "environ", "env", "ENV", "Timecop",
                                        "setlocale", "getcontext", "seed", "srand"});
    });
    return may;
  }

  bool names_legacy(const Term& statement) const {
    bool may = false;
    for_each_term(statement, [&](const Term& part) {
      const std::optional<Reference> named = part.is(Form::Name) ? reference(part) : std::nullopt;
      may = may || (named && file_.legacy.owns(*named, file_.path, file_.subjects));
    });
    return may;
  }

  bool run(const Term& statement) {
    if (is_assertion(statement)) {
      Reference callee = reference(statement[0]).value_or(Reference());
      if (callee.module) callee.members.insert(callee.members.begin(), *callee.module);
      const std::string name = joined(callee.members, ".");
      const std::optional<Assertion> assertion = assertion_in(statement, name, file_.legacy.dialect());
      if (!assertion || !record(*assertion, statement.line)) forget(statement);
      return true;
    }
    if (statement.is(Form::Assign)) {
      // Minitest's `error = assert_raises(...) { ... }`.
      const bool checks = is_assertion(statement[1]) && run(statement[1]);
      const Known value = checks ? Known() : evaluate(statement[1]);
      const bool own = statement[0].is(Form::Name) || statement[0][0].is(Form::Name, "self");
      given_.erase(dotted(statement[0]));
      names_[dotted(statement[0])] = value;
      return own && (checks || value.index() != 0);
    }
    // A plain function that is called for its effect has state that no example would set up.
    const Known done = statement.is(Form::Call) ? evaluate(statement) : Known();
    return std::holds_alternative<Result>(done) && units_[std::get<Result>(done).unit].example.trace;
  }

  // What an expression that was not followed names may have been changed by it.
  void forget(const Term& expression) {
    for_each_term(expression, [&](const Term& part) {
      const std::string name = dotted(part);
      if (const auto lazy = given_.extract(name)) {
        forget(*lazy.mapped());
        names_[name] = {};
      }
      const auto found = names_.find(name);
      if (found == names_.end()) return;
      if (const auto* object = std::get_if<Object>(&found->second)) lost_.insert(object->unit);
      if (const auto* result = std::get_if<Result>(&found->second)) lost_.insert(result->unit);
      if (is_changeable(found->second)) found->second = {};
    });
  }

  static bool is_changeable(const Known& known) {
    const Value* value = std::get_if<Value>(&known);
    return std::holds_alternative<Result>(known) ||
           (value && (items_of(*value) || members_of(*value) || value->is(Tag::Map)));
  }

  std::optional<Reference> reference(const Term& term) const {
    if (term.is(Form::Module)) return Reference{term.text};
    if (term.is(Form::Member) && !names_.contains(dotted(term))) {
      std::optional<Reference> whole = reference(term[0]);
      if (whole) whole->members.push_back(term.text);
      return whole;
    }
    if (!term.is(Form::Name)) return std::nullopt;
    if (const auto lazy = given_.find(term.text); lazy != given_.end()) {
      return term.text == "described_class" && called(*lazy->second).find(term.text) == std::string::npos
                 ? reference(*lazy->second)
                 : std::nullopt;
    }
    const auto found = names_.find(term.text);
    if (found == names_.end()) {
      const Reference starred{wildcard_.module, {term.text}};
      return file_.legacy.operation(starred, file_.path, file_.subjects) ? starred : Reference{{}, {term.text}};
    }
    if (!std::holds_alternative<Reference>(found->second)) return std::nullopt;
    Reference named = std::get<Reference>(found->second);
    if (named.members.empty()) named.alias = term.text;
    return named;
  }

  // Whatever is passed a list may change it, so its name is good for one use.
  Known evaluate(const Term& term) {
    const std::string name = dotted(term);
    if (const auto lazy = name == "described_class" ? decltype(given_)::node_type() : given_.extract(name)) {
      names_[name] = {};
      names_[name] = evaluate(*lazy.mapped());
      // `subject(:cache)` has two names.
      for (const auto& [other, same] : given_) {
        if (same == lazy.mapped()) names_[other] = names_[name];
      }
      std::erase_if(given_, [&](const auto& other) { return other.second == lazy.mapped(); });
    }
    if (const auto found = names_.find(name);
        found != names_.end() && !std::holds_alternative<Reference>(found->second)) {
      const bool used_up = is_changeable(found->second) && !std::holds_alternative<Result>(found->second);
      return used_up ? std::exchange(found->second, {}) : found->second;
    }
    if (term.is(Form::Call)) return call(term[0], {term.parts.begin() + 1, term.parts.end()});
    if (const std::optional<Reference> named = reference(term))
      return named->module || is_capitalised(name) ? Known(*named) : Known();
    if (term.is(Form::Member)) return call(term, {});
    const std::optional<Value> value = literal_value(term, [&](const Term& part) { return value_of(part); });
    return value ? Known(*value) : Known();
  }

  std::optional<Value> value_of(const Term& term) {
    Known known = evaluate(term);
    return std::holds_alternative<Value>(known) ? std::optional(std::get<Value>(std::move(known))) : std::nullopt;
  }

  Known call(const Term& callee, std::span<const Term> arguments) {
    const Known receiver = callee.is(Form::Member) && !reference(callee[0]) ? evaluate(callee[0]) : Known();
    Call made{.op = callee.text};
    for (const Term& argument : arguments) {
      const std::optional<Value> value = value_of(argument.is(Form::Keyword) ? argument[0] : argument);
      if (!value) return {};
      argument.is(Form::Keyword) ? set(made.kwargs, argument.text, *value) : made.args.push_back(*value);
    }
    if (const auto* object = std::get_if<Object>(&receiver)) {
      made.subject = units_[object->unit].example.steps[0].call.subject;
      if (lost_.contains(object->unit) || !find_subject(file_.subjects, made.subject)->find(made.op)) return {};
      return add_step(object->unit, std::move(made));
    }
    const std::optional<Reference> named = reference(callee);
    const auto target = named ? file_.legacy.operation(*named, file_.path, file_.subjects) : std::nullopt;
    if (!target || target->first->stateful) return {};
    made.subject = target->first->name;
    made.op = target->second;
    const bool constructs = made.op == kNew;
    units_.push_back({{.trace = constructs}});
    const Result result = add_step(units_.size() - 1, std::move(made));
    return constructs ? Known(Object{result.unit}) : Known(result);
  }

  Result add_step(size_t unit, Call made) {
    Example& example = units_[unit].example;
    if (example.trace) made.on = 1;
    example.steps.push_back({std::move(made), {{"return", {}}, {std::string(kAsserted), "returns"}}});
    return {unit, example.steps.size() - 1};
  }

  bool record(const Assertion& assertion, int line) {
    Known actual = evaluate(assertion.actual);
    Observation seen;
    if (assertion.claim == "raises") {
      if (const auto* object = std::get_if<Object>(&actual); object && assertion.actual.is(Form::Call))
        actual = Result{object->unit, 0};
      seen = {{"error", expected_error(assertion)}};
    } else {
      Known expected = evaluate(assertion.expected);
      if (std::holds_alternative<Result>(expected) && assertion.claim != "truthy") std::swap(actual, expected);
      if (!std::holds_alternative<Value>(expected)) return false;
      seen = {{"return", std::get<Value>(expected)}};
    }
    const auto* result = std::get_if<Result>(&actual);
    if (!result) return false;
    // An earlier result may be a part of the object, which later calls have changed.
    Extracted& unit = units_[result->unit];
    Step& step = unit.example.steps.back();
    if (result->step + 1 != unit.example.steps.size() || is_asserted(step)) return false;
    seen.push_back({std::string(kAsserted), assertion.claim});
    step.seen = std::move(seen);
    unit.lines.push_back(line);
    return true;
  }

  Value expected_error(const Assertion& assertion) const {
    const Definitions& definitions = file_.legacy.definitions();
    const Dialect& dialect = definitions.dialect();
    const std::optional<Reference> named = reference(assertion.expected);
    const std::string type =
        named && file_.legacy.is_readable() ? definitions.error_class(joined(named->members, ".")) : "";
    const std::vector<std::string> roots = split(dialect.root_errors, ' ');
    Record error;
    if (!type.empty() && !std::ranges::count(roots, type)) {
      List subclasses;
      for (const std::string& name : definitions.subclasses(type))
        subclasses.emplace_back(reported_name(name, dialect));
      error.push_back({"type", reported_name(type, dialect)});
      if (!subclasses.empty()) error.push_back({"subclasses", subclasses});
    }
    if (assertion.message) error.push_back({"message", *assertion.message});
    if (!find(error, "type")) error.push_back({"any", true});
    return error;
  }

  const TestFile& file_;
  std::map<std::string, const Term*> given_;  // not yet evaluated
  std::map<std::string, Known> names_;
  Reference wildcard_;  // the module of `from legacy import *`
  std::vector<Extracted> units_;
  std::set<size_t> lost_;  // objects that something may have been done to unseen
};

}  // namespace

std::vector<Extracted> follow(const TestCase& test, const TestFile& file) { return Run(test, file).take(); }

}  // namespace understudy::statics
