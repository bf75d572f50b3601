# What `make install` puts in the prefix. No file there names the prefix, so the whole may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Installs both forms of a library, and its file for pkg-config.
function(raylane_install_library name description requires private_flags)
  install(TARGETS ${name} ${name}-static EXPORT raylane INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(JOIN private_flags " " private_flags)
  set(public_flags -l${name})
  if(NOT RAYLANE_SHARED)
    string(APPEND public_flags " ${private_flags}")
  endif()
  configure_file(cmake/raylane.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install(DIRECTORY include/raylane TYPE INCLUDE)
raylane_install_library(raylane "${PROJECT_DESCRIPTION}" "" "-lm;-pthread")
if(RAYLANE_IO)
  raylane_install_library(raylane-io "Raylane's file formats" "raylane = ${PROJECT_VERSION}" "${dependency_flags}")
  install(TARGETS raylane-cli)
  raylane_install_guides(${CMAKE_INSTALL_DATADIR} ${CMAKE_INSTALL_MANDIR})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/raylane)
install(EXPORT raylane NAMESPACE raylane:: FILE raylane-targets.cmake DESTINATION ${package_folder})
# As with the names of the shared libraries, a new minor version may break callers.
write_basic_package_version_file(raylane-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/raylane-config.cmake ${PROJECT_BINARY_DIR}/raylane-config-version.cmake DESTINATION ${package_folder})
