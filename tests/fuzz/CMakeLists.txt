# Only the `fuzz` preset builds these. Each NAME.cpp is one libFuzzer target, fuzz-NAME.
add_custom_target(fuzzers)
foreach(name annotations bundle expressions values)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE bundles)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()

# The whole of sources/ would take twice as long to build.
foreach(file directives effects/effect escapes grammar numbers syntax
        lexicons/c lexicons/java lexicons/javascript lexicons/python lexicons/ruby)
  target_sources(fuzz-annotations PRIVATE "${PROJECT_SOURCE_DIR}/sources/${file}.cpp")
endforeach()
target_link_libraries(fuzz-annotations PRIVATE grammars)
