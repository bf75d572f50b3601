# libraylane, which needs only libc, libm and pthreads, static and shared.

function(raylane_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE include src)
endfunction()

# Makes NAME-static and NAME from the same objects. NAME is the shared library, or without RAYLANE_SHARED the static one.
# Other projects know them as raylane::PUBLIC_NAME-static and raylane::PUBLIC_NAME.
function(raylane_library name public_name)
  add_library(${name}-static STATIC ${ARGN})
  set(targets ${name}-static)
  if(RAYLANE_SHARED)
    add_library(${name} SHARED ${ARGN})
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(NOT APPLE)
      target_link_options(${name} PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                          -Wl,--exclude-libs,ALL)
    endif()
    list(APPEND targets ${name})
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${name}-static)
  endif()
  foreach(target ${targets})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE Threads::Threads m)
  endforeach()
  foreach(suffix "" -static)
    set_target_properties(${name}${suffix} PROPERTIES EXPORT_NAME ${public_name}${suffix})
    add_library(raylane::${public_name}${suffix} ALIAS ${name}${suffix})
  endforeach()
endfunction()

include(cmake/Kernels.cmake)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32)
  add_subdirectory(lab)
else()
  find_package(Threads REQUIRED)
  raylane_library(raylane raylane ${core_objects})
endif()
