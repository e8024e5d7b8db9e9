# Each system's own compiler, on the real system. `.ci/run` and slow.yml have the longer checks.
name: native

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Past releases are tested from the history.
      - run: scripts/test

  others:
    name: ${{ matrix.os }}, shared ${{ matrix.shared }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
        shared: ["ON", "OFF"]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.12"
      - run: python -m pip install -r scripts/packages/test/core.pip numpy nanobind

      # Static ones: as DLLs, GoogleTest and GoogleMock would each keep their own list of tests.
      - name: Install the libraries with vcpkg
        if: runner.os == 'Windows'
        run: |
          vcpkg install --triplet x64-windows-static-md boost-iostreams cli11 fmt gtest openssl rapidjson
          echo "CMAKE_TOOLCHAIN_FILE=$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake" >>"$GITHUB_ENV"
      - name: Install the libraries with Homebrew
        if: runner.os == 'macOS'
        run: brew install boost cli11 fmt googletest openssl@3 rapidjson

      - name: Build
        env:
          PYTHON: ${{ steps.python.outputs.python-path }}
          SHARED: ${{ matrix.shared }}
        run: |
          cmake -S . -B build/native -DONNXMAP_BUILD_TESTS=ON -DBUILD_SHARED_LIBS="$SHARED" \
            -DONNXMAP_PYTHON="$PYTHON" -DCMAKE_BUILD_TYPE=Release \
            -DVCPKG_TARGET_TRIPLET=x64-windows-static-md --no-warn-unused-cli
          cmake --build build/native --config Release --parallel 4
      - run: ctest --test-dir build/native -C Release --parallel 4 --output-on-failure --no-tests=error

  linux-wheels:
    runs-on: ${{ matrix.os }}
    container: debian:12 # The package lists have this system's names.
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
    steps:
      - run: apt-get -qq update && apt-get -qq install bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/wheels --test
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist/*.whl

  other-wheels:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install cibuildwheel
      - run: python -m cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist/*.whl
