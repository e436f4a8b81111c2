# shellcheck shell=bash disable=SC2034,SC2154
# Sourced, after setup.sh, by the boot loader's test and benchmark: their tools, keys and builds.
# shellcheck source=scripts/cores.sh
source scripts/cores.sh
need_packages cmake gcc-arm-none-eabi libnewlib-arm-none-eabi make python3-venv
export CARGO_TERM_QUIET=true
example=$root/bindings/c/examples/boot-loader
work=$target_dir/c/boot-loader

mkdir -p "$work/keys"
[[ -x $work/venv/bin/pip ]] || python3 -m venv "$work/venv"
PATH=$work/venv/bin:$PATH
pip install --quiet --disable-pip-version-check --requirement "$example/requirements.txt" >&2

# As imgtool names them.
schemes=(ecdsa-p256 ed25519 rsa-2048 rsa-3072)

# need_keys SCHEME: the trusted key, and a stranger's.
need_keys() {
  local key
  for key in "$work/keys/$1"{,-other}.pem; do
    [[ -s $key ]] || imgtool keygen --key "$key" --type "$1"
  done
}

# build FOLDER CORE PROFILE SCHEME [CMAKE_OPTION...]
build() {
  select_core "$2"
  need_keys "$4"
  cmake -S "$example" -B "$1" -DBOOT_CPU="$2" -DOVALIS_PROFILE="$3" -DBOOT_KEY="$work/keys/$4.pem" \
    -DOVALIS_CARGO_DIR="$target_dir" --no-warn-unused-cli "${@:5}" >/dev/null
  cmake --build "$1" >/dev/null
}
