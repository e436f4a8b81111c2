# What the libraries are called on each system, and what they are linked with.

# Sets `result` to none, apple, mingw, msvc, or unix for any other.
function(ovalis_system_of result rust_target)
  set(${result} unix PARENT_SCOPE)
  if(rust_target MATCHES "-(none|apple|msvc)")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  elseif(rust_target MATCHES "-windows-")
    set(${result} mingw PARENT_SCOPE)
  endif()
endfunction()

# Sets each of these, to "" where the system has no such thing:
#   static_name, shared_name, import_name    the libraries' files
#   link_name                                the symbolic link that -lovalis finds
#   soname                                   what a program records of the shared library
#   system_libraries, link_options           what users of the static library need
macro(ovalis_describe_system rust_target abi_version)
  ovalis_system_of(system "${rust_target}")
  foreach(variable shared_name import_name link_name soname system_libraries link_options)
    set(${variable} "")
  endforeach()
  set(static_name libovalis.a)
  if(system STREQUAL "none")
    # Rust's objects have a note on the stack and a bare-metal GCC's have none, of which ld would warn.
    set(link_options -Wl,--gc-sections -Wl,-z,noexecstack)
  elseif(system STREQUAL "unix")
    set(shared_name libovalis.so.${abi_version})
    set(link_name libovalis.so)
    set(system_libraries pthread dl m)
    if("${rust_target}" MATCHES "-android")
      # Android packs only files that end in .so, and its libc has the threads.
      set(shared_name libovalis.so)
      set(link_name "")
      set(system_libraries dl m)
    endif()
    set(soname ${shared_name})
    set(link_options -Wl,--gc-sections)
  elseif(system STREQUAL "apple")
    # Rust's library needs only libSystem, which every program has, and no framework.
    if("${rust_target}" MATCHES "-darwin")
      set(shared_name libovalis.${abi_version}.dylib)
      set(link_name libovalis.dylib)
      set(soname @rpath/${shared_name})
    endif()
    set(link_options -Wl,-dead_strip)
  else()
    # The import library holds the name that Cargo gave the DLL, so that name stays.
    set(shared_name ovalis_c.dll)
    set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
    if(system STREQUAL "mingw")
      set(import_name libovalis.dll.a)
      set(link_options -Wl,--gc-sections)
    else()
      set(static_name ovalis_static.lib)
      set(import_name ovalis.lib)
    endif()
  endif()
endmacro()
