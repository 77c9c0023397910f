# Read by find_package(truehit). The engine is a static library, so its user links to these too.
include(CMakeFindDependencyMacro)
find_dependency(TBB)
find_dependency(hwy)
find_dependency(fmt)
find_dependency(Iconv)
include(${CMAKE_CURRENT_LIST_DIR}/text-libraries.cmake)
if(truehit_missing)
  set(truehit_FOUND FALSE)
  set(truehit_NOT_FOUND_MESSAGE "truehit needs the development files of: ${truehit_missing}")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/truehit-targets.cmake)
