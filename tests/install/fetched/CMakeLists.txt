# A user's project that builds Raylane as a part of itself, from the git repository that REPOSITORY names.
cmake_minimum_required(VERSION 3.18)
project(fetched C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(FetchContent)
# The folders lie as they do in a checkout, so that ccache knows the files.
FetchContent_Declare(raylane GIT_REPOSITORY ${REPOSITORY} GIT_TAG main PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build
                     SOURCE_DIR ${CMAKE_BINARY_DIR}/raylane BINARY_DIR ${CMAKE_BINARY_DIR}/raylane/build)
FetchContent_MakeAvailable(raylane)

add_executable(core ../core.c)
target_link_libraries(core PRIVATE raylane::raylane)
if(RAYLANE_IO)
  add_executable(io ../io.c)
  target_link_libraries(io PRIVATE raylane::io)
endif()
