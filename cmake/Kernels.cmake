# Compiles the core, and lists its object files in core_objects.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/io/([a-z]+/)?[^/]*$")

# A file named *.simd.c is compiled once for each instruction set.
set(kernel_sources ${core_sources})
list(FILTER kernel_sources INCLUDE REGEX "\\.simd\\.c$")
list(FILTER core_sources EXCLUDE REGEX "\\.simd\\.c$")

set(isa_names baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isa_names avx2 avx512)
  set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
  # GCC would copy a struct of vectors in 16-byte pieces, and a whole vector read straight after such a copy stalls.
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-mmove-max=256 RAYLANE_HAS_MOVE_MAX)
  if(RAYLANE_HAS_MOVE_MAX)
    list(APPEND avx2_flags -mmove-max=256 -mstore-max=256)
    list(APPEND avx512_flags -mmove-max=512 -mstore-max=512)
  endif()
endif()

raylane_objects(raylane-core-objects ${core_sources})
set(core_objects $<TARGET_OBJECTS:raylane-core-objects>)
foreach(isa ${isa_names})
  raylane_objects(raylane-${isa}-objects ${kernel_sources})
  string(TOUPPER ${isa} isa_macro)
  target_compile_definitions(raylane-${isa}-objects PRIVATE SIMD_${isa_macro})
  target_compile_options(raylane-${isa}-objects PRIVATE ${${isa}_flags})
  list(APPEND core_objects $<TARGET_OBJECTS:raylane-${isa}-objects>)
endforeach()
