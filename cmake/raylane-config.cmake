# For find_package(raylane). The component "io" is there unless Raylane was built with RAYLANE_IO off.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/raylane-targets.cmake")

foreach(raylane_component ${raylane_FIND_COMPONENTS})
  if(TARGET raylane::${raylane_component})
    set(raylane_${raylane_component}_FOUND TRUE)
  elseif(raylane_FIND_REQUIRED_${raylane_component})
    set(raylane_FOUND FALSE)
    set(raylane_NOT_FOUND_MESSAGE "This installation of Raylane has no component \"${raylane_component}\".")
  endif()
endforeach()
