# shellcheck shell=bash
# Shared by the scripts. All that it prints goes to standard error, so a program's own output stays clean.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd -P)

# check_release OS_RELEASE_FILE: fails on a Debian or Ubuntu, or a system built on one, whose libraries are too old.
check_release() (
  # shellcheck source=/dev/null
  [[ ! -r $1 ]] || source "$1"
  local major=${VERSION_ID:-99}
  major=${major%%.*}
  if [[ ${ID:-} == debian && $major -lt 12 || ${ID:-} == ubuntu && $major -lt 24 ||
    ${UBUNTU_CODENAME:-} =~ ^(xenial|bionic|focal|jammy)$ || ${DEBIAN_CODENAME:-} =~ ^(buster|bullseye)$ ]]; then
    echo "${PRETTY_NAME:-This system} is too old for raykiln, which needs Debian 12, Ubuntu 24.04, or a later release."
    return 1
  fi
) >&2

# install_packages GROUP...: installs what is missing from those groups of packages.txt. `build` includes `engine`.
install_packages() {
  local wanted missing as_root=()
  check_release /etc/os-release || return
  mapfile -t wanted < <(awk -v groups=" ${*/#build/engine build} " '
    /^\[/ { active = index(groups, " " substr($1, 2, length($1) - 2) " "); next }
    active && $1 ~ /^[a-z]/ { print $1 }' "$root/scripts/packages.txt")
  if ! command -v apt-get >/dev/null; then
    [[ -d $root/build ]] || echo "This system has no apt-get. Install its equivalents of: ${wanted[*]}"
    return
  fi
  mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) \
    <(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | awk '$1 == "installed" { print $2 }' | sort -u))
  ((${#missing[@]} > 0)) || return 0

  if ((EUID == 0)); then
    echo "Installing: ${missing[*]}"
  elif command -v sudo >/dev/null; then
    echo "Installing through sudo, which may ask for your password: ${missing[*]}"
    as_root=(sudo)
  else
    echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
    return 1
  fi
  # One unreachable source should not stop an install from the others.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq -o DPkg::Lock::Timeout=120 --no-install-recommends "${missing[@]}"
} >&2

# install_wheels FOLDER REQUIREMENT...: unpacks these packages from PyPI there, unless the folder exists.
install_wheels() {
  local folder=$1
  shift
  [[ ! -d $folder ]] || return 0
  rm -rf "$folder.partial"
  python3 -m venv "$folder.partial" &&
    "$folder.partial/bin/pip" install -q --disable-pip-version-check --no-deps "$@" &&
    mv "$folder.partial" "$folder"
} >&2

# build TARGET [NAME=VALUE]: brings it up to date in build/, with that CMake variable, and is silent if it was.
build() {
  local folder=$root/build
  mkdir -p "$folder"
  (
    flock 9
    # CMake refuses the cache of a checkout that has been moved or copied.
    if [[ ! -f $folder/build.ninja ]] || ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt"; then
      rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
      cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING
    fi
    cd "$folder" || exit
    if [[ $# -gt 1 ]] && ! sed 's/:[A-Z]*=/=/' CMakeCache.txt | grep -xF "$2" >/dev/null; then
      cmake . --log-level=WARNING "-D$2"
    fi
    ninja -j "$(nproc)" "$1" | sed -u '/^ninja: no work to do/d; /Re-checking globbed/d'
  ) 9>"$folder/.lock"
} >&2

# make_venv FOLDER REQUIREMENTS_FILE: makes it a Python environment with those packages, unless it is one.
make_venv() {
  ! cmp -s "$2" "$1/installed.txt" || return 0
  python3 -m venv --clear "$1" &&
    "$1/bin/pip" install -q --disable-pip-version-check -r "$2" &&
    cp "$2" "$1/installed.txt"
} >&2

# run_with_requirements SCRIPT ARGUMENT...: becomes the Python script, with the requirements.txt beside it.
run_with_requirements() {
  local folder tools
  folder=$(dirname "$1")
  tools=$root/build/$(basename "$folder")-venv
  make_venv "$tools" "$folder/requirements.txt"
  exec "$tools/bin/python" -B "$@"
}
