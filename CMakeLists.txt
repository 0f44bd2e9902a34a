cmake_minimum_required(VERSION 3.25)
project(understudy VERSION 0.1.0 LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

include(cmake/dependencies.cmake)
include(cmake/layer.cmake)

# A layer is a folder, and includes only the layers that it names, which stand above it.
layer(bundles PRIVATE yaml-cpp::static crypto::static re2::static)
layer(reports PUBLIC bundles PRIVATE tinyxml2::tinyxml2)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
