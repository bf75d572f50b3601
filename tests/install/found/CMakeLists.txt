# A user's project on an installed Raylane.
cmake_minimum_required(VERSION 3.18)
project(found C)
find_package(raylane REQUIRED COMPONENTS io)

foreach(form "" -static)
  add_executable(core${form} ../core.c)
  target_link_libraries(core${form} PRIVATE raylane::raylane${form})
  add_executable(io${form} ../io.c)
  target_link_libraries(io${form} PRIVATE raylane::io${form})
endforeach()
