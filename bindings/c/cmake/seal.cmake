# Makes an ELF archive from Cargo into one object, in which only the names of ovalis.h are global.
#
# Cargo's archive also defines memcpy, the compiler's arithmetic routines, part of libm and Rust's own
# run time. Those would replace the program's, or clash with another Rust library's. Sealed, the
# program keeps its routines, and the library keeps the ones whose timing was traced.
function(ovalis_seal archive sealed rust_target)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/seal")
  file(REMOVE_RECURSE "${work}" "${sealed}")
  file(MAKE_DIRECTORY "${work}")
  # Rust's tools expect to be told where its LLVM is.
  foreach(path LD_LIBRARY_PATH DYLD_LIBRARY_PATH)
    string(JOIN : folders "${rust_root}/lib" $ENV{${path}})
    set(ENV{${path}} "${folders}")
  endforeach()

  # Arm's float ABIs differ only in how floats are passed, and no call passes one. So a hard-float
  # program gets the soft-float code, which leaves the FPU alone. LLD keeps the attributes of its
  # first object, which therefore speaks for the whole.
  set(first "")
  if(rust_target MATCHES "-none-eabi$")
    set(first "${work}/any_float_abi.o")
    ovalis_run("${OVALIS_RUSTC}" --edition 2024 --crate-type lib --emit obj --target ${rust_target}
      -o "${first}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/any_float_abi.rs")
  endif()

  # GNU ld cannot choose members by a pattern. The program's own link drops what it does not use.
  set(linker "${OVALIS_LD}" --whole-archive)
  if(OVALIS_LD MATCHES "lld(\\.exe)?$")
    set(linker "${OVALIS_LD}" -flavor gnu --undefined-glob=ovalis_*)
  endif()
  # Section groups go, or another Rust library's would displace ours.
  ovalis_run(${linker} -r --force-group-allocation -o "${work}/ovalis.o" ${first} "${archive}")
  ovalis_run("${OVALIS_OBJCOPY}" --wildcard --keep-global-symbol=ovalis_*
    --remove-section=.llvmbc --remove-section=.llvmcmd --remove-section=.llvm_addrsig "${work}/ovalis.o")
  ovalis_run("${OVALIS_AR}" -rcs "${sealed}" "${work}/ovalis.o")
  file(REMOVE_RECURSE "${work}")
endfunction()
