// Describes C types for the shim: their kinds, sizes and offsets.
#pragma once

#include <map>

#include "adapters/c/debug_entry.hpp"
#include "bundles/value.hpp"

namespace understudy::c {

// Each `add` returns the place of a type's description in `types`. It throws an Error, whose text is a noun such as
// "a union", if the shim cannot serve something in the type.
class Layout {
 public:
  List types;

  size_t add(const DebugEntry& declared);
  // The same, for a value that the program makes: a pointer must lead to one string or one struct.
  size_t add_result(const DebugEntry& declared);
  // A `void*`, as a pointer to bytes.
  size_t add_byte_pointer(const DebugEntry& declared);
  // A pointer to a pointer of which only counts whether it is null.
  size_t add_handle_pointer(const DebugEntry& declared);
  // A pointer of which only counts whether it is null.
  size_t add_handle();

 private:
  size_t append(Record description);
  size_t add_pointer(const DebugEntry& type, bool single);
  size_t add_array(const DebugEntry& type);
  Record fields_of(const DebugEntry& type, uint64_t start);

  std::map<const void*, size_t> known_;
};

bool is_integer(const DebugEntry& declared);

}  // namespace understudy::c
