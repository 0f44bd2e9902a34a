#include "adapters/c/signatures.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <memory>

#include "adapters/c/layout.hpp"
#include "bundles/error.hpp"

namespace understudy::c {
namespace {

constexpr std::string_view kProbe = "understudy_probe_";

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

bool is_size(const DebugEntry& declared) {
  const auto named = [](const DebugEntry& part) { return part.name() == "size_t"; };
  return named(declared.peeled_to(named));
}

bool is_pointer(const DebugEntry& declared) { return declared.peeled().is(DW_TAG_pointer_type); }
DebugEntry item_of(const DebugEntry& pointer) { return pointer.peeled().type().peeled(); }

// A plain `void*`, a `FILE*`, or a pointer to a struct that its library keeps to itself.
bool is_handle(const DebugEntry& declared) {
  if (!is_pointer(declared)) return false;
  const DebugEntry item = item_of(declared);
  return declared.peeled().type().is_void() ||
         (item.is(DW_TAG_structure_type) && (item.has(DW_AT_declaration) || item.name() == "_IO_FILE"));
}

// The first size_t after a pointer, or else the first integer.
std::optional<size_t> length_after(const std::vector<DebugEntry>& parameters, size_t pointer) {
  std::optional<size_t> integer;
  for (size_t i = pointer + 1; i < parameters.size(); ++i) {
    if (is_size(parameters[i].type())) return i;
    if (!integer && is_integer(parameters[i].type())) integer = i;
  }
  return integer;
}

// A parameter of what the program calls. Nobody says how long its items are, so only the next parameter can.
Parameter outgoing(Layout& layout, const std::vector<DebugEntry>& parameters, size_t i) {
  const DebugEntry declared = parameters[i].type();
  Parameter parameter{.spelling = spelling_of(declared)};
  const bool counted = is_pointer(declared) && i + 1 < parameters.size() && is_integer(parameters[i + 1].type());
  const DebugEntry item = is_pointer(declared) ? item_of(declared) : DebugEntry();
  const bool is_byte = is_integer(item) && item.number(DW_AT_byte_size) == 1;
  const bool sized = counted && (is_size(parameters[i + 1].type()) || is_byte);
  if (sized && item.is_void()) return {"", parameter.spelling, layout.add_byte_pointer(declared), i + 1};
  if (is_handle(declared)) return {"", parameter.spelling, layout.add_handle()};
  if (sized) return {"", parameter.spelling, layout.add(declared), i + 1};
  if (is_byte || (counted && item.is(DW_TAG_base_type) && item.name() != "char"))
    fail("a pointer to an unknown number of items");
  parameter.type = is_handle(item) ? layout.add_handle_pointer(declared) : layout.add(declared);
  return parameter;
}

void describe(Definition& definition, const DebugEntry& entry, bool called_by_program);

Parameter incoming(Layout& layout, const std::vector<DebugEntry>& parameters, size_t i) {
  const DebugEntry declared = parameters[i].type();
  const auto is_callback = [](const DebugEntry& parameter) {
    return is_pointer(parameter.type()) && item_of(parameter.type()).is(DW_TAG_subroutine_type);
  };
  Parameter parameter{parameters[i].name(), spelling_of(declared)};
  if (is_callback(parameters[i])) {
    Definition signature;
    describe(signature, item_of(declared), true);
    if (!signature.obstacle.empty()) fail("a function pointer of which {}", signature.obstacle);
    parameter.callback = std::make_shared<Definition>(std::move(signature));
  }
  // The `void*` after a callback is only passed back to it.
  if (parameter.callback || (i > 0 && is_callback(parameters[i - 1]) && is_handle(declared))) {
    parameter.type = layout.add_handle();
    return parameter;
  }
  if (is_pointer(declared)) parameter.length = length_after(parameters, i);
  const bool bytes = parameter.length && item_of(declared).is_void();
  parameter.type = bytes ? layout.add_byte_pointer(declared) : layout.add(declared);
  return parameter;
}

void describe(Definition& definition, const DebugEntry& entry, bool called_by_program) {
  if (!entry.children(DW_TAG_unspecified_parameters).empty()) {
    definition.obstacle = "it takes a variable number of arguments";
    return;
  }
  Layout layout;
  std::string part = definition.is_variable ? "its value" : "its result";
  try {
    if (const DebugEntry result = entry.type(); !result.peeled().is_void()) {
      definition.result = called_by_program && is_handle(result) ? layout.add_handle() : layout.add_result(result);
      if (called_by_program) definition.result_spelling = spelling_of(result);
    }
    const std::vector<DebugEntry> parameters = entry.children(DW_TAG_formal_parameter);
    for (size_t i = 0; i < parameters.size(); ++i) {
      part = called_by_program ? fmt::format("its parameter {}", i + 1)
                               : fmt::format("its parameter \"{}\"", parameters[i].name());
      definition.parameters.push_back((called_by_program ? outgoing : incoming)(layout, parameters, i));
    }
  } catch (const Error& error) {
    definition.obstacle = fmt::format("{} involves {}", part, error.what());
  }
  definition.types = std::move(layout.types);
}

// Visits the functions and variables that it defines.
template <typename Visit>
void for_each_defined(const fs::path& library, const Visit& visit) {
  const Descriptor file(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin(file.get(), DWARF_C_READ), dwarf_end);
  Dwarf_Die unit;
  // A file that defines nothing has no debugging information.
  for (Dwarf_CU* at = nullptr; dwarf && dwarf_get_units(dwarf.get(), at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    for (const int tag : {DW_TAG_subprogram, DW_TAG_variable}) {
      for (const DebugEntry& entry : DebugEntry(unit).children(tag)) {
        if (!entry.name().empty() && entry.has(tag == DW_TAG_variable ? DW_AT_location : DW_AT_low_pc)) visit(entry);
      }
    }
  }
}

}  // namespace

std::vector<Definition> read_definitions(const fs::path& library, const fs::path& source) {
  std::vector<Definition> definitions;
  for_each_defined(library, [&](const DebugEntry& entry) {
    const std::string place =
        fmt::format("{}:{}", shown(entry.file(source)), entry.number(DW_AT_decl_line).value_or(1));
    definitions.push_back({entry.name(), place, entry.is(DW_TAG_variable), !entry.has(DW_AT_external)});
    describe(definitions.back(), entry, false);
  });
  return definitions;
}

std::set<std::string> read_symbols(const fs::path& library) {
  const Descriptor file(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.get(), ELF_C_READ, nullptr), elf_end);
  std::set<std::string> names;
  GElf_Shdr header;
  GElf_Sym symbol;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB) continue;
    for (int i = 0; gelf_getsym(elf_getdata(section, nullptr), i, &symbol); ++i) {
      const char* name = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      if (name && GELF_ST_TYPE(symbol.st_info) != STT_OBJECT) names.insert(name);
    }
  }
  return names;
}

std::string probe_for(const std::string& function) {
  return fmt::format("#undef {0}\n__typeof__({0})* {1}{0} = 0;\n", function, kProbe);
}

Definition read_probe(const fs::path& library, const std::string& function) {
  Definition signature{function};
  for_each_defined(library, [&](const DebugEntry& entry) {
    if (entry.name() == std::string(kProbe) + function) describe(signature, item_of(entry.type()), true);
  });
  return signature;
}

}  // namespace understudy::c
