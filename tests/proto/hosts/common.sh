# shellcheck shell=bash
# What scripts/hosts and scripts/onnx_suite share. Each step is skipped if it has been done.

python=${ONNXMAP_PYTHON:-$PWD/build/venv/bin/python}
workloads=${ONNXMAP_WORKLOADS:-$PWD/build/workloads}
folder=$PWD/build/hosts
sources=$folder/sources
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
mkdir -p "$sources"

# unpack ARCHIVE NAME [TAR_OPTIONS...]
unpack() {
  rm -rf "$sources/$2.part"
  mkdir "$sources/$2.part"
  tar -xf "$1" -C "$sources/$2.part" --strip-components=1 --wildcards "${@:3}"
  mv "$sources/$2.part" "$sources/$2"
}

# from_pypi PACKAGE VERSION NAME
from_pypi() {
  [[ ! -d $sources/$3 ]] || return 0
  [[ -e $sources/$1-$2.tar.gz ]] ||
    "$python" -m pip download --quiet --no-deps --no-binary "$1" --dest "$sources" "$1==$2"
  unpack "$sources/$1-$2.tar.gz" "$3"
}

# from_debian PACKAGE RELEASE [TAR_OPTIONS...] takes the upstream source, without Debian's patches.
# Apt keeps its lists for this apart from the system's.
from_debian() {
  [[ ! -d $sources/$1 ]] || return 0
  local apt=$folder/apt server
  local options=(-qq -o Dir::Etc::sourcelist="$apt/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$apt/lists" -o Dir::Cache="$apt/cache" -o APT::Sandbox::User="$(id -un)")
  if [[ ! -e $apt/updated ]]; then
    # shellcheck disable=SC2016
    server=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
    mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial"
    printf 'deb-src %s %s main\n' "$server" bookworm "$server" trixie >"$apt/sources.list"
    apt-get "${options[@]}" update
    touch "$apt/updated"
  fi
  (cd "$sources" && apt-get "${options[@]}" source --download-only "$1/$2")
  unpack "$(echo "$sources/$1"_*.orig.tar.*)" "$1" "${@:3}"
}

# apply_debian_patches PACKAGE PATCH...
apply_debian_patches() {
  local name
  for name in "${@:2}"; do
    [[ ! -e $sources/$1/$name.applied ]] || continue
    tar -xOf "$sources/$1"_*.debian.tar.* "debian/patches/$name.patch" | patch -s -p1 -d "$sources/$1"
    touch "$sources/$1/$name.applied"
  done
}

fetch_onnx() { from_pypi onnx "$(sed -n 's/^onnx==//p' scripts/packages/test/core.pip)" onnx; }

# build TARGET... installs onnxmap, and then builds those hosts on it.
build() {
  cmake -S . -B build/for-hosts --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
    -DONNXMAP_BUILD_TOOLS=OFF -DONNXMAP_BUILD_PROTO=ON -DONNXMAP_WARNINGS_AS_ERRORS=ON
  cmake --build build/for-hosts
  cmake --install build/for-hosts --prefix "$folder/prefix" >/dev/null
  cmake -S tests/proto/hosts -B "$folder/build" --log-level=WARNING \
    -DSOURCES="$sources" -DCMAKE_PREFIX_PATH="$folder/prefix"
  cmake --build "$folder/build" --target "$@" -- -k 0
}
