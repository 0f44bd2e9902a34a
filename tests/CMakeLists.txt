find_package(Catch2 2 REQUIRED)

file(GLOB_RECURSE files CONFIGURE_DEPENDS "*_test.cpp")
add_executable(unit-tests EXCLUDE_FROM_ALL main.cpp ${files})
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# Tests take longer to optimise than to run.
target_compile_options(unit-tests PRIVATE -O0)
target_compile_definitions(unit-tests PRIVATE CATCH_CONFIG_FAST_COMPILE)
target_link_libraries(unit-tests PRIVATE search synthesize Catch2::Catch2)
add_test(NAME unit-tests COMMAND unit-tests)

if(UNDERSTUDY_FUZZ)
  add_subdirectory(fuzz)
else()
  # Never built: it tells clang-tidy how to read them.
  file(GLOB fuzzers fuzz/*.cpp)
  add_library(fuzz-sources OBJECT EXCLUDE_FROM_ALL ${fuzzers})
  target_link_libraries(fuzz-sources PRIVATE bundles)
endif()
