#include "adapters/greeting.hpp"

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

std::string text_in(const Value& value) { return value.is(Kind::String) ? value.string() : ""; }

const Record& members_in(const Value& value) {
  static const Record none;
  return value.is(Kind::Record) ? value.record() : none;
}

std::vector<std::string> texts_in(const Value& value) {
  std::vector<std::string> texts;
  for (const Value& item : value.is(Kind::List) ? value.list() : List()) texts.push_back(text_in(item));
  return texts;
}

}  // namespace

std::string language_name(std::string name) {
  name = lower_case(name);
  if (name == "python") return "python3";
  if (name == "node" || name == "js" || name == "typescript" || name == "ts") return "javascript";
  return name == "c++" ? "cpp" : name;
}

Greeting read_greeting(const Value& reply) {
  if (reply.find("protocol") && reply["protocol"] != 1) {
    fail("it speaks protocol {}, and this understudy speaks 1", to_json(reply["protocol"]));
  }
  Greeting greeting{.language = language_name(text_in(reply["language"])),
                    .runtime = text_in(reply["runtime"]),
                    .keywords = reply["keywords"] != false,
                    .observes = reply["observes"] == true,
                    .files = texts_in(reply["files"])};
  for (const auto& [name, kind] : members_in(reply["names"])) greeting.names[name] = text_in(kind);
  for (const auto& [name, subject] : members_in(reply["subjects"])) {
    std::optional<Greeting::Operations>& operations = greeting.subjects[name];
    if (subject.is(Kind::Null)) continue;
    operations.emplace();
    for (const auto& [operation, parameters] : members_in(subject["operations"])) {
      (*operations)[operation] = texts_in(parameters);
    }
  }
  return greeting;
}

const Greeting::Operations* Greeting::operations_of(const std::string& subject, const std::string& target,
                                                    const std::string& place) const {
  const auto found = subjects.find(subject);
  if (found == subjects.end()) return nullptr;
  if (!found->second) {
    fail("{}: the program has no \"{}\", the target of {}{}", place, target, subject,
         suggestion(target, keys_of(names)));
  }
  return &*found->second;
}

}  // namespace understudy
