#include "adapters/c/glue.hpp"

#include <fmt/core.h>

#include "bundles/text.hpp"

namespace understudy::c {
namespace {

std::string stub(const Definition& signature, size_t place, const std::string& symbol, const std::string& real) {
  std::vector<std::string> parameters;
  std::string addresses;
  for (const Parameter& parameter : signature.parameters) {
    addresses += fmt::format("  understudy_args[{0}] = (char*)&understudy_{0};\n", parameters.size());
    parameters.push_back(fmt::format("{} understudy_{}", parameter.spelling, parameters.size()));
  }
  const std::string held = signature.result ? signature.result_spelling : "char";
  return fmt::format(
      "extern void understudy_outcall(int, char**, char*, void (*)(char**, char*));\n"
      "{} {}({}) {{\n  char* understudy_args[{}];\n  {} understudy_value;\n{}"
      "  __builtin_memset(&understudy_value, 0, sizeof understudy_value);\n"
      "  understudy_outcall({}, understudy_args, (char*)&understudy_value, {});\n{}}}\n",
      signature.result ? held : "void", symbol, parameters.empty() ? "void" : joined(parameters, ", "),
      parameters.size() + 1, held, addresses, place, real, signature.result ? "  return understudy_value;\n" : "");
}

}  // namespace

std::string calling_glue(const Definition& definition, const std::string& symbol, size_t first_stub) {
  std::vector<std::string> arguments;
  arguments.reserve(definition.parameters.size());
  for (const Parameter& parameter : definition.parameters) {
    arguments.push_back(fmt::format("*({}*)understudy_args[{}]", parameter.spelling, arguments.size()));
    if (parameter.callback) arguments.back() += fmt::format(" ? (void*)understudy_stub_{} : 0", first_stub++);
  }
  const std::string call = fmt::format("{}({})", definition.name, joined(arguments, ", "));
  const auto copy = [](const std::string& name) {
    return fmt::format("__builtin_memcpy(understudy_result, (void*)&{0}, sizeof {0});", name);
  };
  const std::string body = definition.is_variable ? copy(definition.name)
                           : definition.result    ? fmt::format("__typeof__({0}) understudy_value = {0};\n  {1}", call,
                                                                copy("understudy_value"))
                                                  : call + ";";
  return fmt::format(
      "#undef {}\n__attribute__((__visibility__(\"default\")))\n"
      "void {}(char** understudy_args, char* understudy_result) {{\n  {}\n}}\n",
      definition.name, symbol, body);
}

std::string callback_stub(const Definition& signature, size_t place) {
  return stub(signature, place, fmt::format("understudy_stub_{}", place), "0");
}

std::string external_stub(Definition signature, size_t place, bool defined_here, bool live) {
  const std::string name = signature.name, real = fmt::format("understudy_real_{}", place);
  if (!live) return stub(signature, place, "__wrap_" + name, "0");
  signature.name = (defined_here ? "understudy_alias_" : "__real_") + name;
  return fmt::format("#undef {0}\nextern __typeof__({0}) {1}{2};\n", name, signature.name,
                     defined_here ? fmt::format(" __attribute__((__alias__(\"{}\")))", name) : "") +
         calling_glue(signature, real, 0) + stub(signature, place, "__wrap_" + name, real);
}

}  // namespace understudy::c
