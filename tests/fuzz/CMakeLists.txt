# Only the `fuzz` preset builds these. Each NAME.cpp is one libFuzzer target, fuzz-NAME.
target_precompile_headers(bundles PRIVATE <algorithm> <filesystem> <functional> <map> <set> <string> <variant> <vector>)
add_custom_target(fuzzers)
foreach(name bundle expressions values)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE bundles)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
