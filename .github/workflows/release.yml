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
          # An old release of Ubuntu, so that the executable asks for an old C library.
          - system: linux
            runner: ubuntu-24.04
            container: ubuntu:22.04
            prepare: cargo install --locked cargo-deb && cargo test --locked
          - system: windows
            runner: ubuntu-24.04
            prepare: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64 && rustup target add x86_64-pc-windows-gnu
          - system: macos
            runner: macos-15
            prepare: rustup target add aarch64-apple-darwin x86_64-apple-darwin
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - name: Install the build tools in the container
        if: matrix.container
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install -y --no-install-recommends build-essential ca-certificates curl desktop-file-utils dpkg-dev \
            git libudev-dev pkg-config python3 shared-mime-info xz-utils
          curl --proto '=https' --fail --silent --show-error --output /tmp/rustup-init.sh https://sh.rustup.rs
          sh /tmp/rustup-init.sh -y --no-modify-path --profile minimal --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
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
