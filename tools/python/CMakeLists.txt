find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

pybind11_add_module(truehit_python MODULE NO_EXTRAS)
truehit_target(truehit_python native)
target_link_libraries(truehit_python PRIVATE truehit_call truehit_import truehit_internals)
target_compile_definitions(truehit_python PRIVATE TRUEHIT_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and pybind11 is slow to optimise.
target_compile_options(truehit_python PRIVATE -O1)
# The engine's symbols stay inside, where no other module's can take their place.
target_link_options(truehit_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(truehit_python PROPERTIES OUTPUT_NAME _native INSTALL_RPATH_USE_LINK_PATH ON)

# The package is laid out as a prefix, so that the program in it finds the examples.
set(for_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS truehit_python DESTINATION truehit ${for_wheel})
install(TARGETS truehit DESTINATION truehit/bin ${for_wheel})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios ${PROJECT_SOURCE_DIR}/schemas
  DESTINATION truehit/share/truehit ${for_wheel})
install(FILES pytest_truehit.py DESTINATION . ${for_wheel})
