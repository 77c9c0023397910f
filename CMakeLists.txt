cmake_minimum_required(VERSION 3.22)
project(truehit VERSION 0.5.0 LANGUAGES CXX
        DESCRIPTION "Rolls, solves and checks the random formulas of games")

option(TRUEHIT_TESTS "Build the tests" OFF)
option(TRUEHIT_BENCHMARKS "Build the benchmarks" OFF)
option(TRUEHIT_MPI "Let truehit run share out its trials among MPI ranks" OFF)
option(TRUEHIT_PYTHON "Build the native part of the Python package, as pip does" OFF)
option(TRUEHIT_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

include(tools/cmake/targets.cmake)

# Inside another project there is only the library, and that project's -ffast-math stops here.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-fno-fast-math)
  add_subdirectory(engine)
  return()
endif()

# Emscripten builds only the workbench's engine. tools/workbench does the rest.
if(EMSCRIPTEN)
  include(tools/web/wasm/libraries.cmake)
  add_subdirectory(engine)
  add_subdirectory(tools)
  return()
endif()

include(GNUInstallDirs)

if(TRUEHIT_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()

add_subdirectory(engine)
add_subdirectory(tools)
if(TRUEHIT_PYTHON)
  add_subdirectory(tools/python)
endif()
include(tools/cmake/install.cmake)
if(TRUEHIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TRUEHIT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
