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

# On x86-64 the library holds three copies of every kernel, so GCC's release build spends bytes only where they buy
# speed. None of this changes a result.
if("avx2" IN_LIST isa_names AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT RAYLANE_SANITIZE)
  set(release "$<OR:$<CONFIG:Release>,$<CONFIG:>>")
  foreach(part core ${isa_names})
    # The last flag is for clang's tools, which read these command lines too.
    target_compile_options(raylane-${part}-objects PRIVATE
      "$<${release}:-O2;-falign-jumps=1;-Wno-ignored-optimization-argument>")
  endforeach()

  # Of all that -O3 adds, most kernels gain only from the unrolling of short loops, as over three axes.
  foreach(isa avx2 avx512)
    target_compile_options(raylane-${isa}-objects PRIVATE "$<${release}:-fpeel-loops>")
  endforeach()

  # These are measurably faster with the rest of it.
  set(eager "measure/(crossings|inside|points|solid_angle|section/.*)" "render/(bitmap|coat|finish|paint|sky|tile|wave)"
            "sensor/report" "shapes/field/evaluate" "trace/(chunk|order_hits|plane_stream|record|settle)")
  list(JOIN eager "|" eager)
  set(eager_sources ${core_sources} ${kernel_sources})
  list(FILTER eager_sources INCLUDE REGEX "/src/(${eager})(\\.simd)?\\.c$")
  set(not_baseline "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,raylane-baseline-objects>>")
  set_source_files_properties(${eager_sources} PROPERTIES COMPILE_OPTIONS "$<$<AND:${release},${not_baseline}>:-O3>")

  # The baseline serves only processors without AVX2, so there the compiler decides what to inline.
  target_compile_options(raylane-baseline-objects PRIVATE "$<${release}:-DSIMD_COMPACT;-falign-functions=1;-falign-loops=1>")
endif()
