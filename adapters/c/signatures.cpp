#include "adapters/c/signatures.hpp"

#include <fcntl.h>

#include <memory>

#include "adapters/c/layout.hpp"
#include "bundles/error.hpp"

namespace understudy::c {
namespace {

std::string spelling_of(const DebugEntry& declared) {
  const DebugEntry type = declared.peeled();
  if (type.is(DW_TAG_pointer_type)) return "void*";
  if (type.is(DW_TAG_enumeration_type)) return spelling_of(type.type());
  if (!type.is(DW_TAG_structure_type)) return type.name();
  if (!type.name().empty()) return "struct " + type.name();
  std::string alias = declared.peeled_to([](const DebugEntry& part) { return part.is(DW_TAG_typedef); }).name();
  if (alias.empty()) fail("a struct without a name");
  return alias;
}

// The first size_t after a pointer, or else the first integer.
std::optional<size_t> length_after(const std::vector<DebugEntry>& parameters, size_t pointer) {
  const auto is_size = [](const DebugEntry& part) { return part.name() == "size_t"; };
  std::optional<size_t> integer;
  for (size_t i = pointer + 1; i < parameters.size(); ++i) {
    if (is_size(parameters[i].type().peeled_to(is_size))) return i;
    if (!integer && is_integer(parameters[i].type())) integer = i;
  }
  return integer;
}

void describe(Definition& definition, const DebugEntry& entry) {
  if (!entry.children(DW_TAG_unspecified_parameters).empty()) {
    definition.obstacle = "it takes a variable number of arguments";
    return;
  }
  Layout layout;
  std::string part = definition.is_variable ? "its value" : "its result";
  try {
    if (!entry.type().peeled().is_void()) definition.result = layout.add_result(entry.type());
    const std::vector<DebugEntry> parameters = entry.children(DW_TAG_formal_parameter);
    for (size_t i = 0; i < parameters.size(); ++i) {
      part = fmt::format("its parameter \"{}\"", parameters[i].name());
      const DebugEntry declared = parameters[i].type();
      const bool is_pointer = declared.peeled().is(DW_TAG_pointer_type);
      const std::optional<size_t> length = is_pointer ? length_after(parameters, i) : std::nullopt;
      const bool bytes = length && declared.peeled().type().peeled().is_void();
      const size_t type = bytes ? layout.add_byte_pointer(declared) : layout.add(declared);
      definition.parameters.push_back({parameters[i].name(), spelling_of(declared), type, length});
    }
  } catch (const Error& error) {
    definition.obstacle = fmt::format("{} involves {}", part, error.what());
  }
  definition.types = std::move(layout.types);
}

}  // namespace

std::vector<Definition> read_definitions(const fs::path& library, const fs::path& source) {
  const Descriptor file(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin(file.get(), DWARF_C_READ), dwarf_end);
  std::vector<Definition> definitions;
  Dwarf_Die unit;
  // A file that defines nothing has no debugging information.
  for (Dwarf_CU* at = nullptr; dwarf && dwarf_get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    for (const int tag : {DW_TAG_subprogram, DW_TAG_variable}) {
      for (const DebugEntry& entry : DebugEntry(unit).children(tag)) {
        const bool is_variable = tag == DW_TAG_variable;
        if (entry.name().empty() || !entry.has(is_variable ? DW_AT_location : DW_AT_low_pc)) continue;
        const std::string place =
            fmt::format("{}:{}", shown(entry.file(source)), entry.number(DW_AT_decl_line).value_or(1));
        describe(definitions.emplace_back(Definition{entry.name(), place, is_variable, !entry.has(DW_AT_external)}),
                 entry);
      }
    }
  }
  return definitions;
}

}  // namespace understudy::c
