#include "adapters/states.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"

namespace understudy {

void project_state(Observation& seen, const Expression& state, const Value& self) try {
  set(seen, "state", state.evaluate({{"self", &self}}));
} catch (const Error& cause) {
  set(seen, "state", {Tag::Opaque, fmt::format("`{}` fails: {}", state.text(), cause.what())});
}

bool has_state(const Head& head) {
  return std::ranges::any_of(head.subjects, [](const Subject& subject) { return subject.state.has_value(); });
}

void add_probes(std::string& request, const Call& call) {
  List numbers = call.binds;
  const auto note = [&](const Value& part) {
    if (part.is(Tag::Ref) && std::ranges::count(numbers, part.payload()["id"]) == 0)
      numbers.push_back(part.payload()["id"]);
  };
  for (const Value& argument : call.args) for_each_value(argument, note);
  for (const Member& member : call.kwargs) for_each_value(member.value, note);
  if (!numbers.empty()) write_json(request.append(R"(,"probe":)"), numbers);
}

void project_others(Observation& seen, const Call& call, const List& selves, const std::vector<Route>& routes) {
  List others;
  for (const Value& probed : selves) {
    const auto route = std::ranges::find(routes, probed["subject"], [](const Route& any) { return any.subject->name; });
    if (route == routes.end() || !route->state) continue;
    const bool own = call.on && probed["id"] == *call.on;
    Record other{{"object", Value(Tag::Ref, Record{{"id", probed["id"]}, {"subject", probed["subject"]}})}};
    project_state(own ? seen : other, *route->state, probed["self"]);
    if (!own) others.emplace_back(std::move(other));
  }
  if (!others.empty()) seen.push_back({"others", std::move(others)});
}

}  // namespace understudy
