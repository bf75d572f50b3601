# libraylane-io: the formats, and the libraries that they stand on.
# Draco has only a C++ interface.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET yaml-0.1 jansson libpng zlib libturbojpeg libwebp OpenEXR draco)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(meshoptimizer REQUIRED)
set(format_libraries PkgConfig::FORMATS meshoptimizer::meshoptimizer ${CMAKE_DL_LIBS})

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS src/io/*.c src/io/*.cpp)

# assimp is optional. Only its headers are used here: the library is opened when a file needs it.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
find_library(ASSIMP_LIBRARY assimp)
if(ASSIMP_INCLUDE_DIR AND ASSIMP_LIBRARY)
  # The name with the major version, so that a library whose structures differ from these headers is never opened.
  get_filename_component(assimp_file ${ASSIMP_LIBRARY} REALPATH)
  string(REGEX MATCH "libassimp\\.so(\\.[0-9]+)?" assimp_name ${assimp_file})
  set_source_files_properties(src/io/assimp.c PROPERTIES COMPILE_DEFINITIONS RAYLANE_ASSIMP_LIBRARY="${assimp_name}")
else()
  message(STATUS "assimp not found: FBX, COLLADA and 3MF files will be refused")
  list(FILTER io_sources EXCLUDE REGEX "/assimp_[a-z]+\\.c$")
endif()

raylane_objects(raylane-io-objects ${io_sources})
if(assimp_name)
  target_include_directories(raylane-io-objects SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
endif()
target_link_libraries(raylane-io-objects PRIVATE ${format_libraries})
raylane_library(raylane-io $<TARGET_OBJECTS:raylane-io-objects>)
target_link_libraries(raylane-io-static PUBLIC raylane-static PRIVATE ${format_libraries} stdc++)
if(RAYLANE_SHARED)
  # The shared core hides src/base, so that comes from the archive.
  set_target_properties(raylane-io PROPERTIES INSTALL_RPATH $ORIGIN)
  target_link_libraries(raylane-io PUBLIC raylane PRIVATE raylane-static ${format_libraries} stdc++)
endif()
