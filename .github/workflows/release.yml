name: Release

on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {runner: macos-15, target: aarch64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo build --locked --release

      - name: Check the binary and its version
        run: |
          test "$(target/release/bugsig --version)" = "bugsig ${GITHUB_REF_NAME#v}"
          target/release/bugsig signature check --strict

      - name: Package
        env:
          NAME: bugsig-${{ github.ref_name }}-${{ matrix.target }}
        run: |
          mkdir -p "$NAME/completions" dist
          cp target/release/bugsig LICENSE README.md "$NAME/"
          "$NAME/bugsig" man --out "$NAME/man"
          "$NAME/bugsig" completions bash >"$NAME/completions/bugsig.bash"
          "$NAME/bugsig" completions fish >"$NAME/completions/bugsig.fish"
          "$NAME/bugsig" completions zsh >"$NAME/completions/_bugsig"
          tar -czf "dist/$NAME.tar.gz" "$NAME"

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true

      - name: Publish the release
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.tar.gz SHA256SUMS
