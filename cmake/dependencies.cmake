# The libraries that come from the system. Archives are preferred, because each shared library adds to start-up.
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(tinyxml2 REQUIRED)
find_package(CLI11 REQUIRED)
find_path(dtl_INCLUDE_DIR dtl/dtl.hpp REQUIRED)

foreach(name yaml-cpp crypto seccomp rapidcheck re2 tree-sitter z3 dw elf z)
  find_library(${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  add_library(${name}::static UNKNOWN IMPORTED)
  set_target_properties(${name}::static PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}")
endforeach()
