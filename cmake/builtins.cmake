# Compiles the tables of built-ins' effects into the `sources` layer.
set(rows "")
foreach(language javascript python ruby)
  set(table "${PROJECT_SOURCE_DIR}/sources/effects/builtins/${language}.yml")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(READ "${table}" text)
  string(APPEND rows "  if (language == \"${language}\") return R\"rows(${text})rows\";\n")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/builtins.cpp" @ONLY CONTENT "#include \"sources/effects/table.hpp\"
std::string_view understudy::effects::builtin_rows(std::string_view language) {
@rows@  return {};
}
")
target_sources(sources PRIVATE "${PROJECT_BINARY_DIR}/generated/builtins.cpp")
