# What every target of the project shares.

# Boost 1.74 uses std::unary_function, which libc++ has removed.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(_LIBCPP_VERSION cstddef TRUEHIT_LIBCXX)
if(TRUEHIT_LIBCXX)
  add_compile_definitions(BOOST_NO_CXX98_FUNCTION_BASE=)
endif()

# Gives `target` the project's language level and warnings, and the sources in each folder named.
# In a unity build a folder is one unit, so the heavy library headers are parsed once per folder.
function(truehit_target target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    # A fused multiply-add changes a last bit, and a floor turns that bit into a point of hit rate.
    -ffp-contract=off
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers
    $<$<BOOL:${TRUEHIT_WERROR}>:-Werror>
    # Counts have 64 bits and WebAssembly's sizes 32, but a count that is an index fits a size.
    $<$<PLATFORM_ID:Emscripten>:-Wno-shorten-64-to-32>
    # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Sets `result` to the engine's units in a unity build, for the folders named, as in methods_exact.
function(truehit_engine_units result)
  list(TRANSFORM ARGN REPLACE ".+"
    "${PROJECT_BINARY_DIR}/engine/CMakeFiles/truehit_engine.dir/Unity/unity_\\0_cxx.cxx")
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# Sets `result` to the folders, at any depth under the current one, with a file that fits `pattern`.
function(truehit_folders result pattern)
  file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
  list(TRANSFORM folders REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES folders)
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# Writes `output`, a list of {"stem", "contents"} initialisers with one entry for each file named.
function(truehit_embed output)
  set(entries "")
  foreach(path IN LISTS ARGN)
    get_filename_component(stem ${path} NAME_WE)
    file(READ ${path} text)
    string(APPEND entries "{\"${stem}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(WRITE ${output}.new "${entries}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()

# Lets the static library `target` go into a shared one, such as the Python module. Its functions
# still call and inline each other directly.
function(truehit_position_independent target)
  if(EMSCRIPTEN)
    return()
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()
