if(NOT EMSCRIPTEN)  # where tools/web/wasm/libraries.cmake has made the same targets
  find_package(Boost 1.74 REQUIRED CONFIG)
  find_package(TBB 2021 REQUIRED)
  find_package(hwy 1.0.3 REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  find_package(fmt 9 REQUIRED)
  find_package(ZLIB 1.2.11 REQUIRED)
  find_package(Iconv REQUIRED)  # part of the C library, unless GNU libiconv is installed
  include(${PROJECT_SOURCE_DIR}/tools/cmake/text-libraries.cmake)
  if(truehit_missing)
    message(FATAL_ERROR "truehit needs the development files of: ${truehit_missing}")
  endif()
endif()

add_library(truehit_engine STATIC)
add_library(truehit::engine ALIAS truehit_engine)
truehit_folders(folders *.cpp)
truehit_target(truehit_engine ${folders})
truehit_position_independent(truehit_engine)
# The two that are only headers are of no concern to a user of the installed library.
target_link_libraries(truehit_engine PRIVATE $<BUILD_INTERFACE:Boost::headers> TBB::tbb hwy::hwy
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> fmt::fmt Iconv::Iconv ZLIB::ZLIB
  truehit::uchardet truehit::utf8proc)
target_include_directories(truehit_engine INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/api/include>)
target_compile_features(truehit_engine INTERFACE cxx_std_17)
set_target_properties(truehit_engine PROPERTIES EXPORT_NAME engine)

# Highway includes this file once for each instruction set, so it is a unit of its own.
set_source_files_properties(methods/sample/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# With sanitizers, optimising these takes far longer than it saves the tests.
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
  truehit_engine_units(cold api commands_explain commands_rate commands_rules commands_run_cluster
    commands_simulate report report_charts report_diff report_fit report_run)
  set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -O0)
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB built_in_rules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/rules/*.rule)
truehit_embed(${generated}/built_in_rules.inc ${built_in_rules})
file(GLOB format_1_rules ${PROJECT_SOURCE_DIR}/schemas/checkpoint-1/*.rule)
truehit_embed(${generated}/format_1_rules.inc ${format_1_rules})
truehit_embed(${generated}/page_parts.inc
  ${CMAKE_CURRENT_SOURCE_DIR}/report/document/html/style.css ${CMAKE_CURRENT_SOURCE_DIR}/report/document/html/tables.js)
target_include_directories(truehit_engine SYSTEM PRIVATE ${generated})
target_compile_definitions(truehit_engine PRIVATE TRUEHIT_VERSION="${PROJECT_VERSION}")

# The engine with its own headers in reach, for the command line, the tests and the benchmarks.
add_library(truehit_internals INTERFACE)
target_link_libraries(truehit_internals INTERFACE $<LINK_ONLY:truehit_engine>
  Boost::headers TBB::tbb hwy::hwy nlohmann_json::nlohmann_json fmt::fmt)
