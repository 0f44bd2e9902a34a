#include "bundles/waivers.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "bundles/hash.hpp"
#include "bundles/head.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {
namespace {

std::string date_of(std::time_t time) {
  std::tm fields{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", gmtime_r(&time, &fields))};
}

std::string read_date(const YamlNode& node) {
  if (!is_date(node.text())) node.reject(fmt::format("\"{}\" is not a date like 2030-12-31", node.text()));
  return node.text();
}

Waiver read_waiver(const YamlNode& node) {
  node.allow_only({"id", "op", "reason", "approved_by", "date", "expires", "when", "example", "cases"});
  Waiver waiver{node.required("id").text(), node.required("op").text(), node.required("reason").text(),
                node.required("approved_by").text(), read_date(node.required("date"))};
  if (node.find("expires")) waiver.expires = read_date(node["expires"]);
  if (node.find("when")) {
    waiver.when = read_expression(node["when"], call_names());
    return waiver;
  }
  for (const std::string& digits : split(node.required("cases").text(), ' ')) {
    const std::optional<uint64_t> fingerprint = from_hex(digits);
    if (!fingerprint) node["cases"].reject("these are not the fingerprints that `understudy approve` writes");
    waiver.cases.push_back(*fingerprint);
  }
  std::ranges::sort(waiver.cases);
  return waiver;
}

std::vector<Waiver> read_waivers(std::string_view text, const fs::path& path) {
  const YamlNode document = YamlNode::parse(text, shown(path));
  if (!document.is_null()) check_format(document);
  document.allow_only({"format", "waivers"});
  std::vector<Waiver> waivers;
  for (const YamlNode& node : document["waivers"].items()) waivers.push_back(read_waiver(node));
  return waivers;
}

}  // namespace

std::string today() { return date_of(std::time(nullptr)); }

bool is_date(const std::string& text) {
  std::tm fields{};
  return strptime(text.c_str(), "%F", &fields) != nullptr && date_of(timegm(&fields)) == text;
}

bool Waiver::expired() const { return !expires.empty() && expires < today(); }

bool Waiver::in_region(const Call& call) const {
  if (!when) return false;
  const Value args = call.args;
  const Value kwargs = call.kwargs;
  try {
    return when->holds({{"args", &args}, {"kwargs", &kwargs}});
  } catch (const Error&) {
    return false;  // an input of another shape is outside the region
  }
}

std::vector<Waiver> load_waivers(const fs::path& path) {
  return fs::exists(path) ? read_waivers(read_file(path), path) : std::vector<Waiver>();
}

void add_waiver(const fs::path& path, const Waiver& waiver) {
  const Descriptor lock = lock_folder(path.parent_path());
  std::string text = fs::exists(path) ? read_file(path) : "";
  const size_t before = read_waivers(text, path).size();
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  if (text.find("format:") == std::string::npos) text += fmt::format("format: {}\n", kFormat);
  if (const size_t empty = text.find("waivers: []"); before == 0 && empty != std::string::npos)
    text.erase(empty + 8, 3);
  if (text.find("waivers:") == std::string::npos) text += "waivers:\n";

  std::vector<std::string> cases;
  for (const uint64_t fingerprint : waiver.cases) cases.push_back(to_hex(fingerprint));
  const Record entry{{"id", waiver.id},
                     {"op", waiver.op},
                     {"reason", waiver.reason},
                     {"approved_by", waiver.approved_by},
                     {"date", waiver.date},
                     {"expires", waiver.expires},
                     {"when", waiver.when ? waiver.when->text() : ""},
                     {"example", abridged(to_json(waiver.example), 400)},
                     {"cases", joined(cases, " ")}};
  // A formatter may have moved the list.
  for (const size_t indent : {2, 0, 4}) {
    const std::string extended = text + to_yaml(without_blanks(entry).record(), indent + 2).replace(indent, 1, "-");
    try {
      if (read_waivers(extended, path).size() != before + 1) continue;
    } catch (const Error&) {
      continue;
    }
    return replace_file(path, extended);
  }
  fail("{}: cannot add to this file; end it with `waivers:` as a list of `- id: ...` entries", shown(path));
}

}  // namespace understudy
