# What `cmake --install` copies, and the Debian package that `cpack` makes of it.
include(CMakePackageConfigHelpers)

install(TARGETS truehit)
install(DIRECTORY scenarios schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/truehit)
install(DIRECTORY docs docs/examples TYPE DOC)
install(FILES README.md TYPE DOC)

# Only the program knows its commands, and one built for another machine cannot be asked.
if(NOT CMAKE_CROSSCOMPILING)
  install(FILES ${PROJECT_BINARY_DIR}/truehit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(FILES tools/completion/truehit.bash RENAME truehit
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES tools/completion/truehit.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks for a package's completions here, and for others in site-functions.
install(CODE "
  set(folder site-functions)
  if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\" AND EXISTS /etc/debian_version)
    set(folder vendor-completions)
  endif()
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_DATADIR}\" zsh \${folder} OUTPUT_VARIABLE folder)
  file(INSTALL \"${PROJECT_SOURCE_DIR}/tools/completion/_truehit\" DESTINATION \"\${folder}\")")

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/truehit)
install(TARGETS truehit_engine EXPORT truehit-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY engine/api/include/ TYPE INCLUDE)
install(EXPORT truehit-targets NAMESPACE truehit:: DESTINATION ${package_folder})
write_basic_package_version_file(truehit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES tools/cmake/truehit-config.cmake tools/cmake/text-libraries.cmake
  ${PROJECT_BINARY_DIR}/truehit-config-version.cmake DESTINATION ${package_folder})

# A package's maintainer is whoever makes it, as git knows them, or else the last commit's author.
if(NOT CPACK_PACKAGE_CONTACT)
  macro(ask_git answer)
    execute_process(COMMAND git ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      OUTPUT_VARIABLE ${answer} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endmacro()
  ask_git(name config user.name)
  ask_git(email config user.email)
  if(name AND email)
    set(CPACK_PACKAGE_CONTACT "${name} <${email}>")
  else()
    ask_git(CPACK_PACKAGE_CONTACT log -1 "--format=%an <%ae>")
  endif()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_DESCRIPTION
  "A Monte Carlo engine and exact solver for hit rates, damage and drops,
with a command line, example scenarios and a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libfmt-dev, libhwy-dev, libtbb-dev, libuchardet-dev, libutf8proc-dev, zlib1g-dev")
include(CPack)
