# The package raylane: its Python files, and one extension for every Python from 3.11 on.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/raylane/*.h)
add_custom_command(OUTPUT bindings.c COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bind.py bindings.c ${headers}
                   DEPENDS bind.py ${headers} VERBATIM)

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
add_library(raylane-python MODULE ${native_sources} ${CMAKE_CURRENT_BINARY_DIR}/bindings.c)
target_include_directories(raylane-python PRIVATE native)
target_compile_definitions(raylane-python PRIVATE Py_LIMITED_API=0x030b0000)
target_link_libraries(raylane-python PRIVATE raylane-io-static Python::Module)
set_target_properties(raylane-python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/raylane)
if(NOT APPLE)
  # Another copy of the library in the same process must not answer this one's calls.
  target_link_options(raylane-python PRIVATE -Wl,--exclude-libs,ALL)
endif()

# So that the package can be imported from the build folder.
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} raylane/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/raylane)
foreach(file ${package_files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS raylane-python DESTINATION raylane)
  install(TARGETS raylane-cli DESTINATION raylane/bin)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/cli/launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME raylane)
  raylane_install_guides(${SKBUILD_DATA_DIR}/share ${SKBUILD_DATA_DIR}/share/man)
endif()
