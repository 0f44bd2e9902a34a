// The functions of floats and strings that a proof takes for unknown, as validation computes them.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/smt/compute.hpp"

namespace understudy::smt {
namespace {

// In the message of Ruby's KeyError.
constexpr size_t kLongestKey = 65;

double of_floats(std::string_view name, double a, double b) {
  static const std::map<std::string_view, double (*)(double)> of_one = {
      {"sin", sin},   {"cos", cos},     {"tan", tan},     {"asin", asin}, {"acos", acos},   {"atan", atan},
      {"sinh", sinh}, {"cosh", cosh},   {"tanh", tanh},   {"exp", exp},   {"expm1", expm1}, {"log", log},
      {"log2", log2}, {"log10", log10}, {"log1p", log1p}, {"cbrt", cbrt}};
  static const std::map<std::string_view, double (*)(double, double)> of_two = {
      {"pow", pow}, {"atan2", atan2}, {"hypot", hypot}, {"fmod", fmod}};
  if (of_one.contains(name)) return of_one.at(name)(a);
  if (of_two.contains(name)) return of_two.at(name)(a, b);
  throw TooLarge(fmt::format("`{}` cannot be computed", name));
}

// Runtimes agree on these only for printable ASCII.
Value of_text(std::string_view name, std::string text) {
  static const std::map<std::string_view, int (*)(int)> tests = {
      {"isdigit", isdigit}, {"isalpha", isalpha}, {"isalnum", isalnum}, {"isspace", isspace}};
  constexpr const char* kSpaces = " \t\n\r";
  if (name == "trim" || name == "trim_end") text.erase(text.find_last_not_of(kSpaces) + 1);
  if (name == "trim" || name == "trim_start") text.erase(0, text.find_first_not_of(kSpaces));
  if (std::ranges::any_of(text, [](char c) { return c < ' ' || c > '~'; }))
    throw TooLarge("the text is not plain ASCII");
  if (tests.contains(name)) return !text.empty() && std::ranges::all_of(text, tests.at(name));
  if (name == "upper" || name == "lower") {
    std::ranges::transform(text, text.begin(), name == "upper" ? toupper : tolower);
    return text;
  }
  const bool is_word = !text.empty() && std::ranges::all_of(text, isalpha);
  if (name == "inspect_symbol" && is_word) return ":" + text;
  if (name == "inspect" && text.find_first_of("\"\\#") == std::string::npos) return '"' + text + '"';
  if (name == "ellipsize") return text.size() > kLongestKey ? text.substr(0, kLongestKey - 3) + "..." : text;
  if (!name.starts_with("trim")) throw TooLarge(fmt::format("`{}` cannot be computed", name));
  return text;
}

}  // namespace

Value compute_library(const Node& node, const List& all) {
  const std::string_view name = std::string_view(node.name).substr(node.name.find('.') + 1);
  if (name.starts_with("mix")) return std::hash<std::string>()(node.name + to_json(all)) >> 2;
  if (name == "before") return code_points(all[0].string()) < code_points(all[1].string());
  if (name == "surplus_utf16") return to_utf16(all[0].string()).size() - code_points(all[0].string()).size();
  if (name == "surplus_bytes") return all[0].string().size() - code_points(all[0].string()).size();
  if (name == "last_index") {
    if (code_points(all[0].string()).size() != all[0].string().size()) throw TooLarge("the text is not plain ASCII");
    return static_cast<int64_t>(all[0].string().rfind(all[1].string()));
  }
  if (name == "fixed" || name == "round_decimal") {
    const double size = std::abs(all[0].real());
    const bool is_half = std::fmod(std::ldexp(size, static_cast<int>(all[1].integer()) + 1), 2) == 1;
    if (node.name.starts_with("javascript.") && (is_half || size == 0 || !(size < 1e21)))
      throw TooLarge("JavaScript writes this float in its own way");
    const std::string digits =
        std::isnan(all[0].real()) ? "nan" : fmt::format("{:.{}f}", all[0].real(), all[1].integer());
    return name == "fixed" ? Value(digits) : Value(std::strtod(digits.c_str(), nullptr));
  }
  if (all.size() == 1 && all[0].is(Kind::String)) return of_text(name, all[0].string());
  if (all.empty() || !all[0].is(Kind::Float) || !all.back().is(Kind::Float)) {
    throw TooLarge(fmt::format("`{}` cannot be computed", name));
  }
  if (name == "text") {
    // Languages agree on the digits, but not on when to use an exponent.
    const double size = std::abs(all[0].real());
    if (!(size >= 1e-3 && size < 1e7)) throw TooLarge("languages write this float in different ways");
    return float_text(all[0].real());
  }
  const double result = of_floats(name, all[0].real(), all.back().real());
  return node.sort == Sort::Float32 ? static_cast<float>(result) : result;
}

}  // namespace understudy::smt
