# shellcheck shell=bash
# What the other scripts share: installing Debian's packages, and building.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

to_build=(g++ cmake ninja-build pkg-config librtaudio-dev librtmidi-dev libasound2-dev libsdl2-dev libimgui-dev
  libstb-dev libopengl-dev libgl-dev libgl1-mesa-dri libsndfile1-dev libsamplerate0-dev libtomlplusplus-dev
  nlohmann-json3-dev libcsv-dev libcli11-dev libfmt-dev liboscpack-dev libglm-dev libhwy-dev libtbb-dev
  libreaderwriterqueue-dev libsystemd-dev fonts-inter)
# Either JACK's headers will do, and asking for one would remove the other.
[ -e /usr/include/jack/jack.h ] || to_build+=(libjack-jackd2-dev)

to_test=(libgtest-dev libgmock-dev librapidcheck-dev libebur128-dev libbenchmark-dev libnanoflann-dev
  python3-pytest python3-numpy python3-soundfile python3-pil jackd2 pulseaudio pulseaudio-utils liblo-tools
  xvfb xdotool locales file dpkg-dev)
# Debian 12 has JACK's tools in jackd2 itself.
grep -qs '^12' /etc/debian_version || to_test+=(jack-example-tools)

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The equivalents of these are needed: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || { echo "As root, run: apt-get install ${missing[*]}" >&2; exit 1; }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build FOLDER TARGET [CMAKE OPTION...]. It keeps standard output for the program's own results.
build() {
  local folder=$root/$1 target=$2
  shift 2
  if [ $# -gt 0 ] || [ ! -e "$folder/CMakeCache.txt" ]; then
    local generator=(-G Ninja)
    [ ! -e "$folder/CMakeCache.txt" ] || generator=()
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2
  fi
  cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2
}
