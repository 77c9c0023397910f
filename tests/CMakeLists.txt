find_package(Catch2 REQUIRED)
find_package(ZLIB REQUIRED)
include(Catch)

# Test code is quick to compile rather than quick to run: the engine does the heavy work.
add_compile_options(-O0)

add_library(test_support STATIC)
truehit_target(test_support support)
target_link_libraries(test_support PUBLIC truehit_call truehit_import truehit_internals Catch2::Catch2 ZLIB::ZLIB)
target_compile_definitions(test_support PRIVATE
  TRUEHIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TRUEHIT_BINARY="$<TARGET_FILE:truehit>")

add_library(test_main STATIC)
truehit_target(test_main .)
target_link_libraries(test_main PUBLIC test_support)

# Parsed once for all the programs below. The dev preset goes without, and so finds missing includes.
if(CMAKE_UNITY_BUILD)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  truehit_target(test_headers)
  target_link_libraries(test_headers PRIVATE test_support)
  target_precompile_headers(test_headers PRIVATE
    support/catch.h <filesystem> <fmt/format.h> <fstream> <map> <set> <span> <variant>)
endif()

# A test tagged [long] only runs at length what others run briefly, and takes a sanitizer minutes.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
  set(chosen_tests TEST_SPEC "~[long]")
endif()

# One program for each folder of tests, named after it: methods/exact gives methods_exact_tests.
truehit_folders(test_folders *_test.cpp)
foreach(folder IN LISTS test_folders)
  string(MAKE_C_IDENTIFIER ${folder}_tests program)
  add_executable(${program})
  truehit_target(${program} ${folder})
  target_link_libraries(${program} PRIVATE test_main)
  if(CMAKE_UNITY_BUILD)
    target_precompile_headers(${program} REUSE_FROM test_headers)
  endif()
  if(folder MATCHES "^(api|cli|docs|released)$")
    add_dependencies(${program} truehit)
  endif()
  catch_discover_tests(${program} TEST_PREFIX "${folder}: " ${chosen_tests}
    PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:")
endforeach()

# Every build compiles the fuzzer's driver, but only one with libFuzzer's coverage can link it.
add_library(fuzz_driver OBJECT)
truehit_target(fuzz_driver fuzz/driver)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
  add_executable(truehit_fuzz fuzz/checked_run.cpp fuzz/seeds.cpp fuzz/targets.cpp)
  truehit_target(truehit_fuzz)
  target_link_libraries(truehit_fuzz PRIVATE fuzz_driver test_support -fsanitize=fuzzer)
endif()

# Each page of the manual is a test case.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages README.md)
list(JOIN pages " " pages)
set_property(SOURCE docs/examples_test.cpp PROPERTY COMPILE_DEFINITIONS TRUEHIT_PAGES="${pages}")

add_executable(two_rolls)
truehit_target(two_rolls ../docs/examples)
target_link_libraries(two_rolls PRIVATE truehit::engine)
add_test(NAME "examples: two_rolls" COMMAND two_rolls)

if(NOT TRUEHIT_MPI)
  set(MPIEXEC_EXECUTABLE "")
endif()
set_property(SOURCE cli/ranks_test.cpp PROPERTY COMPILE_DEFINITIONS TRUEHIT_MPIEXEC="${MPIEXEC_EXECUTABLE}")
