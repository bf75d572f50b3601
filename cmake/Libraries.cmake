# libraylane, which needs only libc, libm and pthreads, static and shared.
find_package(Threads REQUIRED)

function(raylane_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE include src)
endfunction()

# Makes NAME-static, and NAME as a shared library, from the same objects.
function(raylane_library name)
  add_library(${name}-static STATIC ${ARGN})
  set(targets ${name}-static)
  if(RAYLANE_SHARED)
    add_library(${name} SHARED ${ARGN})
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    list(APPEND targets ${name})
  endif()
  foreach(target ${targets})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE Threads::Threads m)
  endforeach()
  install(TARGETS ${targets})
endfunction()

include(cmake/Kernels.cmake)
raylane_library(raylane ${core_objects})
install(DIRECTORY include/raylane TYPE INCLUDE)
