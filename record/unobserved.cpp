#include "record/unobserved.hpp"

#include <algorithm>
#include <map>

#include "bundles/traces.hpp"

namespace understudy {
namespace {

void note_results(const Example& example, std::map<std::string, bool>& observed) {
  for (auto step = example.steps.begin(); step != example.steps.end(); ++step) {
    for (const Value& object : handed_out(step->call, step->seen)) {
      const auto uses_it = [&](const Step& later) { return uses_object(later.call, object["id"].integer()); };
      const bool has_fields = object["fields"].is(Kind::Record) && !object["fields"].record().empty();
      bool& ever = observed[step->call.name()];
      ever = ever || has_fields || find(step->seen, "others") || std::any_of(step + 1, example.steps.end(), uses_it);
    }
  }
}

}  // namespace

void list_unobserved(const std::vector<const ExampleSet*>& sets, GapList& gaps) {
  std::map<std::string, bool> observed;  // by operation
  for (const ExampleSet* set : sets) {
    for (size_t i = 0; i < set->size(); ++i) {
      if ((*set)[i].find(R"("binds":)") != std::string_view::npos) note_results(parse_example((*set)[i]), observed);
    }
  }
  for (const auto& [op, ever] : observed) {
    if (ever) continue;
    gaps.add({"unobserved", op, "return",
              "it returns an object with no public fields, which no later call uses, so any such object would match",
              "call something on the result in the driver, or let `record` explore"});
  }
}

}  // namespace understudy
