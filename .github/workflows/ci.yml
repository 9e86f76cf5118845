name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: '1.95'

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt

      # .ci/run needs actionlint on PATH, or micromamba to install it with.
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"

      - run: .ci/run

      - name: Run the action on the sample run
        id: triage
        uses: ./
        with:
          binary: target/dist/bugsig
          path: examples/sample-run
          fail-on: problem

      - name: Check the action's outputs
        env:
          VERDICT: ${{ steps.triage.outputs.verdict }}
          HAS_LABEL: ${{ contains(fromJSON(steps.triage.outputs.labels), 'etcd-voting-member-missing') }}
          RETRY: ${{ steps.triage.outputs.retry }}
          REPORT: ${{ steps.triage.outputs.report }}
        run: |
          test "$VERDICT $HAS_LABEL $RETRY" = 'partly-known true false'
          test -s "$REPORT"
