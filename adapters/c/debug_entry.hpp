// An entry of DWARF debugging information: a function, a variable, a type or a part of one.
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <optional>
#include <string>
#include <vector>

namespace understudy::c {

class DebugEntry {
 public:
  // A type that is absent, which DWARF uses for void.
  DebugEntry() = default;
  explicit DebugEntry(Dwarf_Die die) : die_(die) {}

  bool is_void() const { return !die_.addr; }
  bool is(int tag) const { return !is_void() && dwarf_tag(&die_) == tag; }
  const void* identity() const { return die_.addr; }
  bool has(unsigned attribute) const { return dwarf_hasattr_integrate(&die_, attribute) != 0; }

  std::string name() const {
    const char* text = is_void() ? nullptr : dwarf_diename(&die_);
    return text ? text : "";
  }

  // The file that declares it, or else `usual`.
  std::string file(const std::string& usual) const {
    const char* text = dwarf_decl_file(&die_);
    return text ? text : usual;
  }

  // Nothing if the attribute is absent or no constant.
  std::optional<uint64_t> number(unsigned attribute) const {
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    if (dwarf_formudata(dwarf_attr_integrate(&die_, attribute, &found), &value) != 0) return std::nullopt;
    return value;
  }

  DebugEntry type() const {
    Dwarf_Attribute found;
    Dwarf_Die die;
    return dwarf_formref_die(dwarf_attr_integrate(&die_, DW_AT_type, &found), &die) ? DebugEntry(die) : DebugEntry();
  }

  // The first of this type's typedefs and qualifiers that `wanted` accepts, or else the type beneath them all.
  template <typename Test>
  DebugEntry peeled_to(const Test& wanted) const {
    const bool wraps = is(DW_TAG_typedef) || is(DW_TAG_const_type) || is(DW_TAG_volatile_type) ||
                       is(DW_TAG_restrict_type) || is(DW_TAG_atomic_type);
    return wraps && !wanted(*this) ? type().peeled_to(wanted) : *this;
  }
  DebugEntry peeled() const {
    return peeled_to([](const DebugEntry&) { return false; });
  }

  std::vector<DebugEntry> children(int tag) const {
    std::vector<DebugEntry> found;
    Dwarf_Die child;
    for (int end = dwarf_child(&die_, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
      if (dwarf_tag(&child) == tag) found.emplace_back(child);
    }
    return found;
  }

 private:
  mutable Dwarf_Die die_{};  // libdw caches in it
};

}  // namespace understudy::c
