# Only the `fuzz` preset builds these. Each NAME.cpp is one libFuzzer target, fuzz-NAME.
add_custom_target(fuzzers)
foreach(name annotations bundle expressions values)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE sources)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
