# The checks that are too slow for every change.
name: slow

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    container: debian:12 # The package lists have this system's names.
    strategy:
      fail-fast: false
      matrix:
        name: [tests, packaging, ports, sanitize, fuzz, threads]
    steps:
      - run: apt-get -qq update && apt-get -qq install bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Past releases are tested from the history.
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/slow_checks ${{ matrix.name }}
      - uses: actions/upload-artifact@v4
        if: failure() && matrix.name == 'fuzz'
        with:
          name: failed-inputs
          path: build/corpus/*-*
