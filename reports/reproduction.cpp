#include "reports/reproduction.hpp"

#include <algorithm>
#include <filesystem>

#include "bundles/json.hpp"
#include "reports/notation.hpp"

namespace understudy {

Example example_of(const std::string& name, const Value& input) {
  const size_t dot = name.rfind('.');
  Example example{.trace = is_trace(input)};
  const std::string subject = dot == name.npos && !example.trace ? "" : name.substr(0, dot);
  const auto add = [&](Record members) -> Call& {
    Call& call = example.steps.emplace_back(Step{take_call(members)}).call;
    if (call.subject.empty()) call.subject = subject;
    return call;
  };
  if (!example.trace) {
    add(input.record()).op = name.substr(dot + 1);
    return example;
  }
  if (const Value* args = input.find("new")) add({{"op", kNew}, {"args", *args}});
  for (const Value& step : input["steps"].list()) add(step.record());
  // An input leaves out the number of its only object.
  const bool one_object = !example.steps.empty() && example.steps[0].call.op == kNew && !example.steps[0].call.on;
  for (Step& step : example.steps) step.call.on = one_object ? 1 : step.call.on;
  return example;
}

std::string inputs_lines(const Report& report) {
  std::string lines;
  const auto add = [&](const Call& call) {
    write_call(lines.append("{"), call, write_json);
    lines += "}\n";
  };
  for (const Check& check : report.checks) {
    for (const Difference& difference : check.differences) {
      if (!difference.input.is(Kind::Record)) continue;
      // The next trace's `$new` takes the object's number over.
      for (const Step& step : example_of(check.name, difference.input).steps) add(step.call);
    }
  }
  return lines;
}

Reproduction direct_reproduction(const std::string& file, const std::string& function, const Difference& difference,
                                 bool same_language) {
  Record members = difference.input.is(Kind::Record) ? difference.input.record() : Record();
  Call call = take_call(members);
  call.op = function;
  return {.files = {std::filesystem::absolute(file)},
          .calls = {std::move(call)},
          .expected = difference.legacy.is(Kind::Record) ? difference.legacy.record() : Record(),
          .same_language = same_language};
}

}  // namespace understudy
