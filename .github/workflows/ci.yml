name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          path: shaderlith
      # The corpora keep their own licences, so they have a repository of their own.
      - name: Check out the corpora
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.CORPUS_REPOSITORY }}
          token: ${{ secrets.CORPUS_TOKEN || github.token }}
          path: shared
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup component add clippy rustfmt
      - run: bash shaderlith/.ci/run
