# Finds uchardet and utf8proc, for which Debian has no CMake package. The engine's build and the
# installed package both read this. It sets truehit_missing to the names of those not found.
set(truehit_missing "")
foreach(library IN ITEMS uchardet utf8proc)
  find_library(${library}_LIBRARY ${library})
  find_path(${library}_INCLUDE_DIR ${library}.h PATH_SUFFIXES ${library})
  if(NOT ${library}_LIBRARY OR NOT ${library}_INCLUDE_DIR)
    list(APPEND truehit_missing ${library})
  elseif(NOT TARGET truehit::${library})
    add_library(truehit::${library} UNKNOWN IMPORTED)
    set_target_properties(truehit::${library} PROPERTIES
      IMPORTED_LOCATION "${${library}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${library}_INCLUDE_DIR}")
  endif()
endforeach()
