name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --locked
      # The command's own tests are written for Linux.
      - name: Do the main jobs
        shell: bash
        run: |
          export PATH=$PWD/target/debug:$PATH XTINK_KEY_FILE=key
          cp -r docs "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          xtink keygen -o key
          xtink -e -z --parity 5% < docs/format.md | xtink -d > copy
          cmp copy docs/format.md
          xtink encrypt docs
          xtink extract docs.tar.xtk -o a
          diff -r docs a/docs
          xtink encrypt --recursive docs -o mirror
          xtink extract mirror -o b
          diff -r docs b
          xtink backup --init docs vault
          xtink extract vault -o c
          diff -r docs c/docs

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - name: Install the compilers and emulators
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends jq zip unzip qemu-user wine wine64 \
            gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64
          rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
      - run: release/build
      - run: release/check
      - name: Draft a release, if the tag is the version
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          test -e "target/dist/xtink_${GITHUB_REF_NAME#v}_amd64.deb"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes target/dist/*
