#!/usr/bin/env bash
# What tools/run, tools/test and .ci/run share: installing packages and building. It is sourced.
# Its functions write only to standard error and leave standard input unread, so that a script's
# own input and results can be piped.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." >/dev/null && pwd -P)

say() { printf '%s\n' "$*" >&2; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) && return
  say "$output"
  return 1
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# Takes Debian's package names. PACKAGE:PROGRAM is not needed where PROGRAM is on the path.
# Without apt it only notes the names, for `configure` to show if something turns out to be missing.
needed=()
install_packages() {
  local item package missing=() as_root=()
  for item in "$@"; do
    package=${item%%:*}
    needed+=("$package")
    if [[ $item == *:* ]] && command -v "${item#*:}" >/dev/null; then continue; fi
    if has_apt && [[ $(dpkg-query -Wf '${Status}' "$package" 2>&1) != *"ok installed"* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Some packages are missing. As root, run: apt-get install ${missing[*]}"
      exit 2
    fi
    as_root=(sudo)
  fi
  say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  # One unreachable source fails the update, though the others may have all that is needed.
  quietly "${apt[@]}" update || true
  if ! quietly "${apt[@]}" -o DPkg::Lock::Timeout=120 install --no-install-recommends "${missing[@]}"; then
    say "Could not install: ${missing[*]}"
    exit 2
  fi
}

# Installs what truehit is built with, and any further packages named.
install_build_packages() {
  install_packages "g++:${CXX:-c++}" cmake:cmake ninja-build:ninja libboost-dev libtbb-dev \
    libhwy-dev nlohmann-json3-dev libfmt-dev libcli11-dev libuchardet-dev libutf8proc-dev \
    zlib1g-dev "$@"
}

# One for each core, but no more than fit in memory: a compiler takes up to 1.5 GB.
parallel_jobs() {
  local jobs bytes limit
  jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
  bytes=$(awk '/^MemAvailable:/ { printf "%.0f", $2 * 1024 }' /proc/meminfo 2>/dev/null || true)
  # A container may be allowed less than its host has.
  for limit in "$bytes" "$(cat /sys/fs/cgroup/memory.max 2>/dev/null)" \
    "$(cat /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null)"; do
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1500000000 < jobs)); then
      jobs=$((limit / 1500000000))
    fi
  done
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

# Configures build/ with the options given. Without any, it keeps a configuration that is there.
configure() {
  # CMake refuses a cache that was made before the project's folder was moved.
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" build/CMakeCache.txt; then
    rm -f build/CMakeCache.txt build/build.ninja
  fi
  if (($# == 0)) && [[ -f build/build.ninja ]]; then return; fi
  quietly cmake --preset release "$@" && return
  rm -f build/build.ninja
  say "truehit needs these packages, as Debian 12 names them, in its versions or later:"
  say "  ${needed[*]}"
  exit 2
}

# Passes on the compiler's messages, and of Ninja's steps only one line. Silent if there is no work.
show_progress() {
  local line started=false erase=
  if [[ -t 2 ]]; then erase=$'\r\e[K'; fi
  while IFS= read -r line; do
    case $line in
      \[*\]\ Building* | \[*\]\ Linking*)
        $started || say "Building truehit. The first build takes a few minutes."
        started=true
        if [[ $erase ]]; then printf '%s%s' "$erase" "${line%% *}" >&2; fi
        ;;
      \[*/*\]\ * | --\ * | "ninja: no work"* | "ninja: Entering"*) ;;
      *) say "$erase$line" ;;
    esac
  done
  printf '%s' "$erase" >&2
}

# build TARGET [CMAKE_OPTION...]
build() (
  cd "$root" || exit 2
  mkdir -p build
  # Two scripts in one pipeline must not build at the same time.
  if command -v flock >/dev/null; then exec 9>build/.lock && flock 9; fi
  configure "${@:2}"
  NINJA_STATUS='[%f/%t] ' cmake --build build --target "$1" --parallel "$(parallel_jobs)" \
    </dev/null 2>&1 9>&- | show_progress || exit 2
)

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
  ctest --test-dir "$1" --parallel "$(parallel_jobs)" --progress --output-on-failure \
    --no-tests=error "${@:2}"
}
