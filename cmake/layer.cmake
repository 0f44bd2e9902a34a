# False for an executable that is linked statically.
set(may_share "$<NOT:$<BOOL:$<TARGET_PROPERTY:STANDS_ALONE>>>")

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "${PROJECT_SOURCE_DIR}")
# GCC 12 wrongly reports overlap (-Wrestrict) inside std::string.
target_compile_options(settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-restrict;-ffunction-sections>")
target_link_options(settings INTERFACE LINKER:--gc-sections LINKER:--as-needed)
target_link_libraries(settings INTERFACE $<${may_share}:fmt::fmt> Boost::headers Threads::Threads)

# layer(FOLDER [PUBLIC layer...] [PRIVATE library...]) makes a library of the .cpp files in FOLDER.
function(layer folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  list(FILTER files EXCLUDE REGEX "/adapters/shims/|/cli/[a-z]+/[a-z_0-9]+\\.cpp$|_main\\.cpp$")
  add_library(${folder} STATIC ${files})
  target_link_libraries(${folder} PUBLIC settings ${ARGN})
  target_precompile_headers(${folder} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/standard.hpp>")
endfunction()
