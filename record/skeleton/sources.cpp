// Stubs as source code. All of it is ASCII, so that no compiler needs to be told an encoding.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bundles/example.hpp"
#include "bundles/text.hpp"
#include "record/skeleton/stubs.hpp"

namespace understudy {
namespace {

using Literal = std::string (*)(const std::string&);

template <typename Units, typename Escape>
std::string in_quotes(const Units& units, Escape escape) {
  std::string out = "\"";
  for (const std::make_unsigned_t<typename Units::value_type> unit : units) {
    const bool plain =
        unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\' && !(unit == '?' && out.ends_with('?'));
    out += plain ? std::string(1, static_cast<char>(unit)) : escape(unit);
  }
  return out + '"';
}

std::string octal(uint32_t unit) { return fmt::format("\\{:03o}", unit); }

// For Go and C++.
std::string bytes_literal(const std::string& text) { return in_quotes(text, octal); }

std::string rust_literal(const std::string& text) {
  return in_quotes(code_points(text),
                   [](uint32_t c) { return fmt::format("\\u{{{:x}}}", is_surrogate(c) ? 0xFFFD : c); });
}

// Java reads \u escapes before all else, so one for a quote would end the string.
std::string java_literal(const std::string& text) {
  return in_quotes(to_utf16(text), [](uint32_t c) { return c < 0x80 ? octal(c) : fmt::format("\\u{:04x}", c); });
}

std::string parameters(const Stub& stub, Literal literal) {
  std::vector<std::string> names(stub.parameters.size());
  std::ranges::transform(stub.parameters, names.begin(), literal);
  return joined(names, ", ");
}

std::string names(const Stub& stub, Literal literal) { return literal(stub.subject) + ", " + literal(stub.op); }

std::string snake_case(const std::string& name) {
  std::string out;
  for (const unsigned char c : name) out.append(std::isupper(c) != 0 ? "_" : "") += static_cast<char>(std::tolower(c));
  return out;
}

std::string cpp_parameters(const Stub& stub, bool named) {
  std::vector<std::string> all;
  if (stub.on_object && stub.op != kNew) all.push_back(stub.type + "& self");
  for (size_t i = 0; i < stub.arity; ++i) all.push_back(named ? fmt::format("const Value& arg{}", i) : "Value");
  return joined(all, ", ");
}

// Any other name might be a keyword or a macro, and can be mapped under `errors:`.
bool suits_a_class(const std::string& error) {
  const auto is_letter = [](unsigned char c) { return c < 0x80 && std::isalpha(c) != 0; };
  return std::ranges::all_of(error, is_letter) && (error.ends_with("Error") || error.ends_with("Exception")) &&
         std::isupper(error[0]) != 0;
}

// `function` takes the comment and the name, and `row` the subject and operation, the parameters and the name.
StubSource tabled(const std::vector<Stub>& stubs, std::string_view function, std::string_view row, Literal literal,
                  bool in_snake_case = false) {
  StubSource source;
  for (const Stub& stub : stubs) {
    const std::string name = in_snake_case ? snake_case(stub.function) : stub.function;
    source.functions += fmt::format(fmt::runtime(function), stub.comment, name);
    source.table += fmt::format(fmt::runtime(row), names(stub, literal), parameters(stub, literal), name);
  }
  return source;
}

}  // namespace

StubSource go_source(const std::vector<Stub>& stubs) {
  return tabled(stubs,
                "// {}\nfunc {}(call *Call) (any, error) {{\n"
                "\treturn nil, Failure{{\"NotImplemented\", \"not implemented\"}}\n}}\n\n",
                "\t{{{}, []string{{{}}}, {}}},\n", bytes_literal);
}

StubSource rust_source(const std::vector<Stub>& stubs) {
  return tabled(stubs,
                "// {}\nfn {}(call: &mut Call) -> Outcome {{\n"
                "    Err(Failure(\"NotImplemented\", \"not implemented\".into()))\n}}\n\n",
                "    ({}, &[{}], {}),\n", rust_literal, true);
}

StubSource java_source(const std::vector<Stub>& stubs) {
  return tabled(stubs,
                "  // {}\n  static Object {}(Server.Call call) {{\n"
                "    throw new Server.Failure(\"NotImplemented\", \"not implemented\");\n  }}\n\n",
                "    server.add({}, List.of({}), Operations::{});\n", java_literal);
}

StubSource cpp_source(const std::vector<Stub>& stubs) {
  StubSource source;
  std::set<std::string> errors;
  for (const Stub& stub : stubs) std::ranges::copy_if(stub.errors, std::inserter(errors, errors.end()), suits_a_class);
  for (const std::string& error : errors) {
    source.functions +=
        fmt::format("struct {} : std::runtime_error {{\n  using runtime_error::runtime_error;\n}};\n\n", error);
  }
  std::set<std::string> declared;
  for (const Stub& stub : stubs) {
    const std::string keywords = "std::vector<std::string>{" + parameters(stub, bytes_literal) + "}";
    if (stub.op == kNew) {
      declared.insert(stub.type);
      source.functions +=
          fmt::format("struct {1} {{\n  // {0}\n  {1}({2}) {{\n    throw NotImplemented();\n  }}\n}};\n\n",
                      stub.comment, stub.type, cpp_parameters(stub, true));
      source.table += fmt::format("  server.subject<{}{}{}>({}, {});\n", stub.type, stub.arity > 0 ? ", " : "",
                                  cpp_parameters(stub, false), bytes_literal(stub.subject), keywords);
      continue;
    }
    if (stub.on_object && declared.insert(stub.type).second) source.functions += "struct " + stub.type + " {};\n\n";
    source.functions += fmt::format("// {}\nValue {}({}) {{\n  throw NotImplemented();\n}}\n\n", stub.comment,
                                    stub.function, cpp_parameters(stub, true));
    const std::string registration = stub.on_object
                                         ? fmt::format("understudy::Server::Subject<{}>{{server, {}}}.method({}",
                                                       stub.type, bytes_literal(stub.subject), bytes_literal(stub.op))
                                         : "server.function(" + names(stub, bytes_literal);
    source.table += fmt::format("  {}, {}, {});\n", registration, stub.function, keywords);
  }
  return source;
}

}  // namespace understudy
