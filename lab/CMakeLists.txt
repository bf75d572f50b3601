# The laboratory: the core and engine/ as one module, beside the files of page/, in LAB_FOLDER.
set(LAB_FOLDER ${CMAKE_BINARY_DIR}/lab CACHE PATH "Where the page goes")

file(GLOB lab_sources CONFIGURE_DEPENDS engine/*.c)
# Of the formats it needs only the tone map, which stands on no other library.
raylane_objects(raylane-develop-objects ${PROJECT_SOURCE_DIR}/src/io/image/develop.c)
target_include_directories(raylane-develop-objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
add_executable(raylane-lab ${lab_sources} ${core_objects} $<TARGET_OBJECTS:raylane-develop-objects>)
target_include_directories(raylane-lab PRIVATE ${PROJECT_SOURCE_DIR}/include)
# With the stack first, an overflow traps and does not write over the data.
target_link_options(raylane-lab PRIVATE -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=2097152)
set_target_properties(raylane-lab PROPERTIES OUTPUT_NAME raylane SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY ${LAB_FOLDER})

file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_target(raylane-page ALL ${CMAKE_COMMAND} -E copy_if_different ${page_files} ${LAB_FOLDER} DEPENDS raylane-lab)
