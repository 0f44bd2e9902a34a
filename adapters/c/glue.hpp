// The C that goes after a source file, through which the shim calls the program and the program calls the shim. It
// compiles as any dialect of C, and after any macros.
#pragma once

#include "adapters/c/signatures.hpp"

namespace understudy::c {

// A function named `symbol` that calls `definition`. `first_stub` is the place of its first callback's stub.
std::string calling_glue(const Definition& definition, const std::string& symbol, size_t first_stub);

// What the program gets for a callback. `place` is its place among the plan's outcalls.
std::string callback_stub(const Definition& signature, size_t place);

// `__wrap_NAME`, which the linker puts in an external's place. If `live`, it can call the real one.
std::string external_stub(Definition signature, size_t place, bool defined_here, bool live);

}  // namespace understudy::c
