# shellcheck shell=bash
# Sourced by the suites and benchmarks: moves to the root, and installs what they ask for.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# in_turn COMMAND...: suites run side by side, and neither apt nor rustup can run twice at once.
in_turn() {
  if command -v flock >/dev/null; then
    flock --close "$installer_lock" "$@"
  else
    "$@"
  fi
}
installer_lock=$PWD/scripts/setup.sh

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
  in_turn "${sudo[@]}" apt-get update -qq >&2
  in_turn "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
    install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_command: builds the command as the tests do, so that they share one build. Sets OVALIS.
need_command() {
  need_packages libgmp-dev
  cargo build --locked --workspace --features gmp --bin ovalis --test command
  OVALIS=$(realpath "${CARGO_TARGET_DIR:-target}/debug/ovalis")
  export OVALIS
}

# need_rust_linters
need_rust_linters() {
  cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null && return
  echo "installing rustfmt and clippy" >&2
  in_turn rustup component add rustfmt clippy
}

# need_rust_targets TARGET...
need_rust_targets() {
  local target
  for target; do
    [[ -d $(rustc --print target-libdir --target "$target") ]] && continue
    echo "installing Rust's library for $target" >&2
    in_turn rustup target add "$target" >&2
  done
}

# need_java: a JDK and Maven.
need_java() {
  command -v javac >/dev/null || need_packages default-jdk-headless
  command -v mvn >/dev/null || need_packages maven
}
