name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  native:
    strategy:
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - name: Build the command
        run: cargo install --locked --path cli --root shaderlith --no-track
      - name: Build the C library
        run: cargo xtask dist c --prefix shaderlith
      - name: Pack them
        run: |
          cp LICENSE-APACHE LICENSE-MIT README.md CHANGELOG.md shaderlith
          tar -czf "shaderlith-$RUNNER_OS-$RUNNER_ARCH.tar.gz" shaderlith
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: shaderlith-*.tar.gz

  npm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup target add wasm32-unknown-unknown
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: cargo xtask dist npm --out package
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: package/*.tgz

  draft:
    if: github.ref_type == 'tag'
    needs: [native, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" files/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
