#include "adapters/outcalls.hpp"

#include <algorithm>

#include "bundles/example.hpp"

namespace understudy {
namespace {

void align(Value& made, const Value& wanted, const List& names) {
  if (!made["args"].is(Kind::List) || !wanted["args"].is(Kind::List)) return;
  List args = made["args"].list();
  Record kwargs = made["kwargs"].is(Kind::Record) ? made["kwargs"].record() : Record();
  const size_t positional = wanted["args"].list().size();
  while (args.size() < std::min(positional, names.size()) && find(kwargs, names[args.size()].string()))
    args.push_back(take(kwargs, names[args.size()].string()).value_or(Value()));
  while (args.size() > positional && args.size() <= names.size() && !find(kwargs, names[args.size() - 1].string())) {
    kwargs.push_back({names[args.size() - 1].string(), std::move(args.back())});
    args.pop_back();
  }
  if (args.size() != positional) return;
  made = Record{{"to", made["to"]}, {"args", std::move(args)}};
  if (!kwargs.empty()) made.record().push_back({"kwargs", std::move(kwargs)});
}

// A shim ends the names with "/" if they are no keywords.
bool are_keywords(const Value& names) {
  const auto is_name = [](const Value& name) { return name.is(Kind::String) && name != "/"; };
  return names.is(Kind::List) && std::ranges::all_of(names.list(), is_name);
}

}  // namespace

void align_outcalls(Observation& seen, const Observation& legacy, const Adapter& adapter, bool keywords) {
  const Value* parameters = find(legacy, "parameters");
  const Value* wanted = find(legacy, "calls");
  if (!parameters || !wanted || !find(seen, "calls")) return;
  if (!find(seen, "parameters")) seen.push_back({"parameters", *parameters});
  Value& calls = *find(seen, "calls");
  if (!keywords || !calls.is(Kind::List) || !wanted->is(Kind::List)) return;
  for (size_t i = 0; i < std::min(calls.list().size(), wanted->list().size()); ++i) {
    const Value& to = wanted->list()[i]["to"];
    if (!to.is(Kind::String) || to != calls.list()[i]["to"] || adapter.externals.contains(to.string())) continue;
    if (const Value& names = (*parameters)[to.string()]; are_keywords(names))
      align(calls.list()[i], wanted->list()[i], names.list());
  }
}

}  // namespace understudy
