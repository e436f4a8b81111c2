# Defines ovalis::static, and ovalis::shared where there is one. Further arguments go to add_library.
function(ovalis_import headers libraries)
  add_library(ovalis::static STATIC IMPORTED ${ARGN})
  set_target_properties(ovalis::static PROPERTIES
    IMPORTED_LOCATION "${libraries}/libovalis.a"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}"
    INTERFACE_COMPILE_DEFINITIONS "${definitions}"
    INTERFACE_LINK_LIBRARIES "${system_libraries}"
    INTERFACE_LINK_OPTIONS "${link_options}")
  if(has_shared)
    add_library(ovalis::shared SHARED IMPORTED ${ARGN})
    set_target_properties(ovalis::shared PROPERTIES
      IMPORTED_LOCATION "${libraries}/${soname}"
      IMPORTED_SONAME ${soname}
      INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  endif()
endfunction()
