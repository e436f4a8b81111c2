# shellcheck shell=bash
# Sourced by the suites and benchmarks: moves to the root, and installs what they ask for.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
target_dir=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && realpath "${CARGO_TARGET_DIR:-target}")
export PYTEST_ADDOPTS="-rfEs ${PYTEST_ADDOPTS:-}"

# Cargo compiles a crate again for each set of features, and features follow from the packages that
# are selected. So the suites select the same ones, and choose among their targets.
workspace=(--locked --workspace --features gmp)

# fail REASON...
fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# thorough WHAT: whether this run has the long sweeps. If not, it reports WHAT as skipped.
thorough() {
  [[ -z ${OVALIS_TEST_THOROUGH:-} ]] || return 0
  echo "SKIPPED: without --thorough, $1"
  return 1
}

# in_turn INSTALLER COMMAND...: suites run side by side, but neither apt nor rustup can run twice
# at once.
in_turn() {
  if command -v flock >/dev/null; then
    mkdir -p "$root/target"
    flock --close "$root/target/$1.lock" "${@:2}"
  else
    "${@:2}"
  fi
}

# once NAME COMMAND...: in one run of scripts/test, only the first suite to come here runs the
# command, and the others wait until it has ended.
once() {
  if [[ -z ${OVALIS_TEST_RUN:-} ]] || ! command -v flock >/dev/null; then
    "${@:2}"
  else
    (flock 9 && { [[ -s $OVALIS_TEST_RUN/$1 ]] || { "${@:2}" && echo ran >&9; }; }) 9>>"$OVALIS_TEST_RUN/$1"
  fi
}

# need_packages DEBIAN_PACKAGE...
need_packages() {
  local package missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "not a Debian system: assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "installing ${missing[*]}" >&2
  once apt-lists in_turn apt "${sudo[@]}" apt-get update -qq >&2
  in_turn apt "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
    install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_programs: builds the command and the firmware's tool, and sets OVALIS and OVALIS_MCU to them.
need_programs() {
  need_packages libgmp-dev libunicorn-dev
  # Naming an example brings in the features that the tests have, so that they share this build.
  once programs cargo build --manifest-path "$root/Cargo.toml" --target-dir "$target_dir" \
    "${workspace[@]}" --bin ovalis --bin ovalis-mcu --example accuracy --example answer
  export OVALIS=$target_dir/debug/ovalis OVALIS_MCU=$target_dir/debug/ovalis-mcu
}

# need_c_library: builds the host's C library in target/c/host, and sets OVALIS_C_LIBRARY to it.
need_c_library() {
  need_packages cmake make
  local build=$target_dir/c/host
  once c-project cmake -S "$root/bindings/c" -B "$build" -DCMAKE_BUILD_TYPE=Debug \
    -DOVALIS_CARGO_DIR="$target_dir" >/dev/null
  once c-library cmake --build "$build" >/dev/null
  export OVALIS_C_LIBRARY=$build/libovalis.so.2
}

# need_rust_linters
need_rust_linters() {
  cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null && return
  echo "installing rustfmt and clippy" >&2
  in_turn rustup rustup component add rustfmt clippy
}

# need_rust_targets TARGET...
need_rust_targets() {
  local target
  for target; do
    [[ -d $(rustc --print target-libdir --target "$target") ]] && continue
    echo "installing Rust's library for $target" >&2
    in_turn rustup rustup target add "$target" >&2
  done
}

# need_wine: MinGW, Rust's library for x86_64-pc-windows-gnu, and a Wine with its drive in
# target/wine. It sets WINE to the program that runs an .exe, and has Cargo run tests with it.
need_wine() {
  need_packages gcc-mingw-w64-x86-64-win32 wine64
  need_rust_targets x86_64-pc-windows-gnu
  # Debian's `wine` is a script that complains of the missing 32-bit half.
  WINE=/usr/lib/wine/wine64
  [[ -x $WINE ]] || WINE=wine
  export WINE CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$WINE WINEPREFIX=$target_dir/wine WINEDEBUG=-all
  # These would offer downloads, add to the user's menus, or wait for a click after a crash.
  export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
  local randomness=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  [[ -f $randomness ]] || in_turn wine "$WINE" wineboot --init &>/dev/null
  [[ -f $randomness ]] || x86_64-w64-mingw32-gcc -shared -o "$randomness" "$root/scripts/process_prng.c"
}

# need_java: a JDK, Maven, and the applets' dependencies.
need_java() {
  command -v javac >/dev/null || need_packages default-jdk-headless
  command -v mvn >/dev/null || need_packages maven
  # Maven ends before the optimising compiler would pay.
  export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS:-}"
  # Two Mavens cannot safely download the same file, so one fetches what all of them need.
  once maven mvn --batch-mode --quiet --file "$root/applets/pom.xml" compile
}

# need_prover REQUIREMENTS: builds the generator and sets OVALIS_GEN to it, and puts a Python that
# can run the prover on the PATH.
need_prover() {
  local work=$target_dir/prover
  need_packages python3-venv
  # The generator runs some forty times, so it is optimised. A folder of its own spares a wait for the tests' lock.
  cargo build --quiet --release --locked -p ovalis-gen --target-dir "$work" >&2
  [[ -x $work/venv/bin/pip ]] || python3 -m venv "$work/venv"
  export OVALIS_GEN=$work/release/ovalis-gen PATH=$work/venv/bin:$PATH PYTHONPATH=$root/prover
  pip install --quiet --disable-pip-version-check --requirement "$1" >&2
}
