# libraylane-io: the formats.
# Draco has only a C++ interface.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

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
target_link_libraries(raylane-io-objects PRIVATE raylane-dependencies)
raylane_library(raylane-io io $<TARGET_OBJECTS:raylane-io-objects>)
# Once installed it names plain linker flags, so that find_package has nothing more to find.
target_link_libraries(raylane-io-static PUBLIC raylane-static
                      PRIVATE $<BUILD_INTERFACE:raylane-dependencies> "$<INSTALL_INTERFACE:${dependency_flags}>")
if(RAYLANE_SHARED)
  set_target_properties(raylane-io PROPERTIES INSTALL_RPATH $ORIGIN)
  # The shared core hides src/base, so that comes from the archive.
  target_link_libraries(raylane-io PUBLIC raylane PRIVATE raylane-static raylane-dependencies)
endif()
