#include "adapters/c/plan.hpp"

#include <algorithm>

#include "adapters/c/glue.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy::c {
namespace {

struct Found {
  const Definition* definition = nullptr;
  size_t unit = 0;
};

std::vector<std::string> names_in(const Value& list) {
  std::vector<std::string> names;
  for (const Value& name : list.is(Kind::List) ? list.list() : List()) names.push_back(name.string());
  return names;
}

// What the linker would take the name for, or else the one static thing of that name.
Found look_up(const std::vector<Unit>& units, const std::string& name) {
  std::vector<Found> statics;
  for (size_t unit = 0; unit < units.size(); ++unit) {
    for (const Definition& definition : units[unit].definitions) {
      if (definition.name != name) continue;
      if (!definition.is_static) return {&definition, unit};
      if (statics.empty() || statics[0].definition->place != definition.place) statics.push_back({&definition, unit});
    }
  }
  if (statics.size() > 1) {
    fail("{}: \"{}\" is also defined at {}; require only one of the files, or rename one of the two",
         statics[0].definition->place, name, statics[1].definition->place);
  }
  return statics.empty() ? Found() : statics[0];
}

bool is_public(const Definition& definition) {
  return !definition.is_variable && !definition.is_static && definition.obstacle.empty() && definition.name != "main";
}

Record description_of(const Definition& definition, size_t first_stub) {
  const auto or_null = [](const std::optional<size_t>& number) { return number ? Value(*number) : Value(); };
  List parameters;
  for (const Parameter& parameter : definition.parameters) {
    parameters.emplace_back(Record{{"type", parameter.type},
                                   {"length", or_null(parameter.length)},
                                   {"stub", parameter.callback ? Value(first_stub++) : Value()}});
  }
  return {{"types", definition.types}, {"parameters", parameters}, {"result", or_null(definition.result)}};
}

Value parameter_names(const Definition& definition) {
  List names;
  for (const Parameter& parameter : definition.parameters) names.emplace_back(parameter.name);
  return names;
}

// Only what is served gets glue, so the linker drops the rest, and with it the need for whatever that calls.
class Planner {
 public:
  Planner(const std::vector<Unit>& units, const std::vector<Intercepted>& externals, bool live)
      : units_(units), glue_(units.size()) {
    for (const auto& [to, unit, signature, is_defined] : externals) {
      glue_[unit] += external_stub(signature, outcalls_.size(), is_defined, live);
      add_outcall(signature, to);
    }
    for (const Unit& unit : units) {
      for (const Definition& definition : unit.definitions) {
        const auto is_it = [&](const Intercepted& external) { return external.signature.name == definition.name; };
        if (!is_public(definition) || std::ranges::any_of(externals, is_it)) continue;
        set(public_, definition.name, parameter_names(definition));
        set(names_, definition.name, "function");
      }
    }
  }

  void add_subject(const std::string& subject, const Value& wanted) {
    Record offered = public_, operations, state;
    std::vector<std::string> names = names_in(wanted["operations"]);
    if (wanted["operations"].is(Kind::Null)) {
      for (const Member& member : public_) names.push_back(member.key);
    }
    for (const std::string& name : names) {
      const Found found = look_up(units_, name);
      if (!found.definition || found.definition->is_variable) continue;
      set(operations, name, serve(found));
      set(offered, name, parameter_names(*found.definition));
    }
    for (const std::string& name : names_in(wanted["state"])) {
      const Found found = look_up(units_, name);
      if (!found.definition || !found.definition->parameters.empty()) {
        fail("the `state` of {} reads \"{}\", but the C program has no such variable, or function without parameters",
             subject, name);
      }
      set(state, name, serve(found));
    }
    subjects_.push_back(
        {subject, Record{{"operations", operations}, {"state", state}, {"stateful", wanted["stateful"]}}});
    offered_.push_back({subject, Record{{"kind", "functions"}, {"operations", offered}}});
  }

  Plan finish(const Value& files, const std::string& compiler_version) const {
    const Value hello =
        Record{{"protocol", 1},    {"language", "c"}, {"runtime", compiler_version}, {"keywords", false},
               {"observes", true}, {"names", names_}, {"subjects", offered_},        {"files", files}};
    return {
        glue_,
        Record{{"hello", to_json(hello)}, {"functions", functions_}, {"outcalls", outcalls_}, {"subjects", subjects_}}};
  }

 private:
  void add_outcall(const Definition& signature, const Value& to) {
    Record& description = outcalls_.emplace_back(description_of(signature, 0)).record();
    set(description, "to", to);
    if (to.is(Kind::Null) || signature.parameters.empty() || signature.parameters[0].name.empty()) return;
    Value names = parameter_names(signature);
    names.list().emplace_back("/");
    set(description, "names", to_json(to) + ":" + to_json(names));
  }

  // Its place among the functions.
  size_t serve(const Found& found) {
    const Definition& definition = *found.definition;
    if (!definition.obstacle.empty()) {
      fail("{}: \"{}\" cannot be served, because {}; list a function that wraps it instead", definition.place,
           definition.name, definition.obstacle);
    }
    const std::string symbol = fmt::format("understudy_glue_{}", functions_.size());
    const size_t first_stub = outcalls_.size();
    for (const Parameter& parameter : definition.parameters) {
      if (!parameter.callback) continue;
      glue_[found.unit] += callback_stub(*parameter.callback, outcalls_.size());
      add_outcall(*parameter.callback, {});
    }
    glue_[found.unit] += calling_glue(definition, symbol, first_stub);
    set(functions_.emplace_back(description_of(definition, first_stub)).record(), "glue", symbol);
    return functions_.size() - 1;
  }

  const std::vector<Unit>& units_;
  std::vector<std::string> glue_;
  List functions_, outcalls_;
  Record public_, names_, subjects_, offered_;
};

}  // namespace

bool has_all_listed(const std::vector<Unit>& units, const Value& setup) {
  const auto all_defined = [&](const Value& names) {
    return std::ranges::all_of(names_in(names),
                               [&](const std::string& name) { return look_up(units, name).definition != nullptr; });
  };
  return std::ranges::all_of(setup["subjects"].record(), [&](const Member& subject) {
    return all_defined(subject.value["operations"]) && all_defined(subject.value["state"]);
  });
}

Plan make_plan(const std::vector<Unit>& units, const std::vector<Intercepted>& externals, const Value& setup,
               const std::string& compiler_version) {
  Planner planner(units, externals, setup["live"] == true);
  for (const auto& [subject, wanted] : setup["subjects"].record()) planner.add_subject(subject, wanted);
  return planner.finish(setup["require"], compiler_version);
}

}  // namespace understudy::c
