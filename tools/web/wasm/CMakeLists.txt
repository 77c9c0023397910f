if(NOT EMSCRIPTEN)
  # Never linked, but listed for clang-tidy.
  include(${PROJECT_SOURCE_DIR}/tools/cmake/text-libraries.cmake)
  add_library(truehit_wasm OBJECT EXCLUDE_FROM_ALL)
  truehit_target(truehit_wasm . stand_ins)
  target_link_libraries(truehit_wasm PRIVATE truehit_internals truehit::uchardet truehit::utf8proc)
  return()
endif()

set(engine ${PROJECT_SOURCE_DIR}/engine)
set_source_files_properties(${engine}/evaluate/threads.cpp TARGET_DIRECTORY truehit_engine
  PROPERTIES HEADER_FILE_ONLY ON)

# Only the units that roll and solve are worth the time and size of full optimisation.
truehit_engine_units(hot methods_sample methods_tally methods_exact methods_exact_chains methods_exact_tables)
list(APPEND hot ${engine}/methods/sample/kernels.cpp)
set_source_files_properties(${hot} TARGET_DIRECTORY truehit_engine
  PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

add_executable(truehit_wasm)
truehit_target(truehit_wasm . stand_ins)
target_link_libraries(truehit_wasm PRIVATE truehit_call truehit_import truehit_internals)
set_target_properties(truehit_wasm PROPERTIES OUTPUT_NAME engine SUFFIX .mjs
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/host.js)
target_link_options(truehit_wasm PRIVATE
  # A higher level runs Binaryen, and the one that comes with this Emscripten is too old for that.
  -O1
  # This C library comes built, and differs only in its assertions. The usual one takes a minute.
  -nolibc -lc-debug -ldlmalloc
  --no-entry -sEXPORTED_FUNCTIONS=_answer_request --js-library=${CMAKE_CURRENT_SOURCE_DIR}/host.js
  -sENVIRONMENT=worker -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sASSERTIONS=0
  -sINCOMING_MODULE_JS_API=wasmMemory,instantiateWasm,locateFile -Wl,--strip-all
  # The worker makes the memory, with a limit that suits the device.
  -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB
  # The limits on a rule's depth assume this stack. Below the data, an overflow traps.
  -sSTACK_SIZE=8MB -Wl,--stack-first)

# Parsing these once saves a fifth of the build.
target_precompile_headers(truehit_engine PRIVATE <fmt/format.h> <fmt/ranges.h> <algorithm> <atomic>
  <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span>
  <sstream> <unordered_map> <variant> <vector>)
foreach(target IN ITEMS truehit_import truehit_call truehit_wasm)
  target_precompile_headers(${target} REUSE_FROM truehit_engine)
endforeach()
# Without its own C library, Emscripten does not build the allocator either.
add_custom_command(TARGET truehit_wasm PRE_LINK VERBATIM
  COMMAND ${EMSCRIPTEN_ROOT_PATH}/embuilder build libdlmalloc)
