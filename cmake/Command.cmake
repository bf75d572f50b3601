# The raylane command, and the man page and completions that it prints.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(raylane-cli ${cli_sources})
set_target_properties(raylane-cli PROPERTIES OUTPUT_NAME raylane)
target_link_libraries(raylane-cli PRIVATE raylane-io-static PkgConfig::RAYLANE_jansson)

# Installs what the command prints when it is given the further arguments.
function(raylane_install_printed folder name)
  add_custom_command(OUTPUT ${name}.printed COMMAND raylane-cli ${ARGN} > ${name}.printed DEPENDS raylane-cli VERBATIM)
  add_custom_target(raylane-print-${name} ALL DEPENDS ${name}.printed)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.printed DESTINATION ${folder} RENAME ${name})
endfunction()

function(raylane_install_guides data_folder man_folder)
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "The command cannot run here, so no man page or completions will be installed")
    return()
  endif()
  raylane_install_printed(${man_folder}/man1 raylane.1 manual)
  raylane_install_printed(${data_folder}/bash-completion/completions raylane completion bash)
  raylane_install_printed(${data_folder}/zsh/site-functions _raylane completion zsh)
  raylane_install_printed(${data_folder}/fish/vendor_completions.d raylane.fish completion fish)
endfunction()
