cmake_minimum_required(VERSION 3.25)
project(understudy VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layer.cmake)
include(cmake/npm.cmake)
include(cmake/grammars.cmake)

# A layer is a folder, and includes only the layers that it names, which stand above it.
layer(bundles PRIVATE yaml-cpp::static crypto::static re2::static)
layer(reports PUBLIC bundles PRIVATE $<${may_share}:tinyxml2::tinyxml2>)
layer(adapters PUBLIC reports PRIVATE seccomp::static dw::static elf::static z::static)
layer(sources PUBLIC bundles PRIVATE adapters grammars)
include(cmake/builtins.cmake)
layer(search PUBLIC adapters sources PRIVATE rapidcheck::static)
layer(record PUBLIC search PRIVATE seccomp::static)
layer(synthesize PUBLIC reports sources)
layer(verify PUBLIC search)
layer(prove PUBLIC search PRIVATE z3::static)
layer(cli PUBLIC reports PRIVATE CLI11::CLI11)
# Their time goes to the solver and to the programs that they run, and -O1 builds much sooner.
target_compile_options(prove PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(cli PRIVATE $<$<CONFIG:Release>:-O1>)

npm_package(typescript 5.9.3 10e108c9cf7d5f2879053dff18515fb405abf2ccef63eaaf017d9c571687a1d3)
files_to_embed(shims "${PROJECT_SOURCE_DIR}/adapters/shims")
files_to_embed(templates "${PROJECT_SOURCE_DIR}/record/templates")
embed(adapters ${shims} ${templates} typescript/typescript.js "${typescript_DIR}/lib/typescript.js")

add_executable(understudy cli/front_main.cpp bundles/error.cpp bundles/text.cpp)
target_compile_definitions(understudy PRIVATE UNDERSTUDY_VERSION="${PROJECT_VERSION}" FMT_HEADER_ONLY)
target_include_directories(understudy PRIVATE "${PROJECT_SOURCE_DIR}")
# It runs before every command, so it loads no library.
target_link_options(understudy PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-static>)

foreach(tool record synthesize verify prove)
  file(GLOB commands CONFIGURE_DEPENDS cli/${tool}/*.cpp)
  add_executable(understudy-${tool} cli/${tool}_main.cpp ${commands})
  target_link_libraries(understudy-${tool} PRIVATE cli ${tool})
endforeach()

# It is dropped into old containers, so it needs no library either.
set_target_properties(understudy-record PROPERTIES STANDS_ALONE ON)
target_link_options(understudy-record PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-static>)

include(cmake/package.cmake)
include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
