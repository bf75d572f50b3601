find_package(embree 4.4 REQUIRED HINTS ${RAYLANE_EMBREE})
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(raylane-bench ${bench_sources})
target_link_libraries(raylane-bench PRIVATE raylane-io-static embree Threads::Threads m)
# Embree's package brings a newer C++ library than the one that the formats link, and that is the one found at run time.
target_link_options(raylane-bench PRIVATE -Wl,--allow-shlib-undefined)
