# Defines ovalis::static, and ovalis::shared where there is one, from the variables of system.cmake.
# `programs` is the folder of a DLL. Further arguments go to add_library.
function(ovalis_import headers libraries programs)
  add_library(ovalis::static STATIC IMPORTED ${ARGN})
  set_target_properties(ovalis::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/${static_name}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_COMPILE_DEFINITIONS "${definitions}"
    INTERFACE_LINK_LIBRARIES "${system_libraries}"
    INTERFACE_LINK_OPTIONS "${link_options}")
  if(NOT shared_name)
    return()
  endif()
  add_library(ovalis::shared SHARED IMPORTED ${ARGN})
  set_target_properties(ovalis::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  if(import_name)
    set_target_properties(ovalis::shared PROPERTIES
      IMPORTED_LOCATION "${programs}/${shared_name}"
      IMPORTED_IMPLIB "${libraries}/${import_name}")
  else()
    set_target_properties(ovalis::shared PROPERTIES
      IMPORTED_LOCATION "${libraries}/${shared_name}"
      IMPORTED_SONAME "${soname}")
  endif()
endfunction()
