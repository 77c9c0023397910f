# The importers know games, so they stay out of the engine.
add_library(truehit_import STATIC)
truehit_target(truehit_import import import/ohr import/kancolle import/kancolle/battle
  import/kancolle/log)
truehit_position_independent(truehit_import)
target_link_libraries(truehit_import PRIVATE truehit_internals)
target_compile_options(truehit_import PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)

# The commands as every front end sees them.
add_library(truehit_call STATIC)
truehit_target(truehit_call call call/commands)
truehit_position_independent(truehit_call)
target_link_libraries(truehit_call PRIVATE truehit_import truehit_internals)
target_compile_options(truehit_call PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)

add_subdirectory(web/wasm)
if(EMSCRIPTEN)
  return()
endif()

find_package(CLI11 2.1 REQUIRED)
add_executable(truehit)
truehit_target(truehit cli)
target_link_libraries(truehit PRIVATE truehit_call truehit_import truehit_internals CLI11::CLI11)
target_compile_definitions(truehit PRIVATE TRUEHIT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(truehit PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)
set_target_properties(truehit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The two places where `truehit examples` looks: an installation's data, and beside the program.
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/truehit)
target_compile_definitions(truehit PRIVATE TRUEHIT_DATA_FROM_BIN="${data_from_bin}")
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_BINARY_DIR}/scenarios SYMBOLIC)
endif()

# Once installed, the program still finds libraries that are outside the system's folders.
set_target_properties(truehit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET truehit POST_BUILD VERBATIM
    COMMAND truehit --man-page > ${PROJECT_BINARY_DIR}/truehit.1)
endif()

# MPI reaches one file, in a library of its own, so the option recompiles nothing else.
add_library(truehit_mpi STATIC)
truehit_target(truehit_mpi mpi)
target_link_libraries(truehit PRIVATE truehit_mpi)
if(TRUEHIT_MPI)
  target_compile_definitions(truehit_mpi PRIVATE TRUEHIT_MPI)
  target_link_libraries(truehit_mpi PRIVATE MPI::MPI_CXX)
endif()
