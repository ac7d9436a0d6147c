name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        include:
          # The oldest runner, so that the executable asks for an old C library.
          - system: linux
            runner: ubuntu-22.04
            prepare: sudo apt-get update && sudo apt-get install -y libudev-dev && cargo install --locked cargo-deb && cargo test --locked
          - system: windows
            runner: ubuntu-24.04
            prepare: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64 && rustup target add x86_64-pc-windows-gnu
          - system: macos
            runner: macos-15
            prepare: rustup target add aarch64-apple-darwin x86_64-apple-darwin
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95.0
      - run: ${{ matrix.prepare }}
      - run: packaging/${{ matrix.system }}/build
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/packages/networmrace*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes-file CHANGELOG.md packages/*
        env:
          GH_TOKEN: ${{ github.token }}
