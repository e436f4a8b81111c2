# Finds the Rust toolchain, and settles what it builds for.
include("${CMAKE_CURRENT_LIST_DIR}/choice.cmake")

find_program(OVALIS_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin"
  REQUIRED NO_CMAKE_FIND_ROOT_PATH)
get_filename_component(cargo_folder "${OVALIS_CARGO}" DIRECTORY)
find_program(OVALIS_RUSTC NAMES $ENV{RUSTC} rustc HINTS "${cargo_folder}"
  REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# Rustup chooses a toolchain by the working directory, so this runs where Cargo will.
function(ovalis_ask_rustc result)
  execute_process(COMMAND "${OVALIS_RUSTC}" ${ARGN} WORKING_DIRECTORY "${ovalis_BINARY_DIR}"
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

# The system decides which libraries there are, so it must be known before the project goes on. This
# sets `result` to a target on that system, or to "-none" for a core that is not known yet.
function(ovalis_first_target result host)
  set(rust_target "${OVALIS_TARGET}")
  if(NOT rust_target)
    ovalis_ask("${CMAKE_CURRENT_SOURCE_DIR}" "")
    if(is_bare_metal)
      set(rust_target -none)
    else()
      ovalis_choose(rust_target problem "${CMAKE_CURRENT_SOURCE_DIR}" "" ${host})
    endif()
  endif()
  if(NOT rust_target)
    message(FATAL_ERROR "${problem}. OVALIS_TARGET can name a Rust target instead.")
  endif()
  set(${result} "${rust_target}" PARENT_SCOPE)
endfunction()

# OVALIS_TARGET, with the DSP extension as OVALIS_DSP or else the `derived` target has it.
function(ovalis_given_target result derived)
  set(rust_target "${OVALIS_TARGET}")
  if(rust_target MATCHES "^thumbv8m\\.main-" AND
      (OVALIS_DSP OR ("${OVALIS_DSP}" STREQUAL "" AND derived MATCHES "[+]dsp$")))
    string(APPEND rust_target +dsp)
  endif()
  set(${result} "${rust_target}" PARENT_SCOPE)
endfunction()

function(ovalis_require_installed rust_target)
  string(REPLACE +dsp "" names "${rust_target}")
  string(REPLACE , ";" names "${names}")
  foreach(name IN LISTS names)
    ovalis_ask_rustc(folder --print target-libdir --target ${name})
    if(NOT IS_DIRECTORY "${folder}")
      message(FATAL_ERROR "Rust cannot build for this project yet. Run:\n  rustup target add ${name}")
    endif()
  endforeach()
endfunction()

# Runs once the project has set all of its options. It gives ovalis_cargo the properties RUST_TARGET,
# and LINKER if the shared library is for another machine.
function(ovalis_settle_target)
  get_property(directory TARGET ovalis_cargo PROPERTY SOURCE_DIR)
  get_property(host TARGET ovalis_cargo PROPERTY RUST_HOST)
  get_property(first TARGET ovalis_cargo PROPERTY RUST_TARGET)
  # The project may have set these as plain variables, out of the top directory's sight.
  foreach(option OVALIS_TARGET OVALIS_DSP)
    get_directory_property(${option} DIRECTORY "${directory}" DEFINITION ${option})
  endforeach()

  ovalis_find_users(users "${CMAKE_SOURCE_DIR}")
  ovalis_choose(rust_target problem "${directory}" "${users}" ${host})
  if(OVALIS_TARGET)
    ovalis_given_target(rust_target "${rust_target}")
    ovalis_check_users("${CMAKE_SOURCE_DIR}" "${rust_target}" "OVALIS_TARGET is"
      "Set it to \"\", and Ovalis follows the compiler.")
  elseif(NOT rust_target)
    message(FATAL_ERROR "${problem}. OVALIS_TARGET can name a Rust target instead.")
  else()
    ovalis_system_of(system "${rust_target}")
    ovalis_system_of(first_system "${first}")
    if(NOT system STREQUAL first_system)
      message(FATAL_ERROR "The options for ${rust_target} come after Ovalis is added, and change the "
        "system. Set them earlier, or set OVALIS_TARGET.")
    endif()
    ovalis_require_installed("${rust_target}")
  endif()
  message(STATUS "Ovalis is built for ${rust_target}")
  set_property(TARGET ovalis_cargo PROPERTY RUST_TARGET "${rust_target}")

  list(APPEND users OFF)
  list(GET users 0 user)
  ovalis_ask("${directory}" ${user})
  ovalis_fits(can_link "${rust_target}" "${fits}")
  if(can_link AND best AND NOT is_bare_metal AND NOT MSVC AND
      (CMAKE_CROSSCOMPILING OR NOT rust_target STREQUAL host))
    set_property(TARGET ovalis_cargo PROPERTY LINKER ${compiler} ${machine})
  endif()
endfunction()
