name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night builds on the history that the one before it saved.
concurrency: nightly

env:
  GOFLAGS: -buildvcs=false

jobs:
  check:
    runs-on: ubuntu-latest
    # The engines are Debian's packages. All jobs use one image, as a cache is only
    # found by a job that has the same compressor.
    container: &debian
      image: golang:1.26-bookworm
      options: --init --shm-size 2g
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        engine: [goja, goja-nodejs, chrome, firefox, node, node20, deno, bun, quickjs, jsc]
        shard: [1, 2] # as many as --shard says below
    env:
      NAME: ${{ matrix.engine }}
      SHARD: ${{ matrix.shard }}
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: ${{ !startsWith(matrix.engine, 'goja') }}
        uses: ./.github/actions/engines
      - run: go install ./cmd/loopcheck
      - &history
        uses: actions/cache/restore@v5
        with:
          path: .loopcheck/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - if: matrix.engine == 'node20'
        run: echo "ENGINE=node=$LOOPCHECK_ENGINES/node20/bin/node" >>"$GITHUB_ENV"
      # Status 1 is a finding. The report decides whether it is news.
      - run: >-
          loopcheck check --engine "${ENGINE:-$NAME}" --name "$NAME" --seed "$GITHUB_RUN_ID" --shard "$SHARD/2" --duration 10m
          --out results --history .loopcheck/history || [ $? -eq 1 ]
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          name: results-${{ matrix.engine }}-${{ matrix.shard }}-${{ github.run_attempt }}
          path: results

  fuzz:
    runs-on: ubuntu-latest
    container: *debian
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        target: [FuzzGoja, FuzzChrome]
    env:
      TARGET: ${{ matrix.target }}
      LOOPCHECK_REQUIRE_ENGINES: 1
    steps:
      - *checkout
      - if: matrix.target == 'FuzzChrome'
        uses: ./.github/actions/engines
      - uses: actions/cache/restore@v5
        with:
          path: ~/.cache/go-build/fuzz
          key: fuzz-${{ matrix.target }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-${{ matrix.target }}-
      - run: go test ./properties -run '^$' -fuzz "^$TARGET\$" -fuzztime 10m
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/go-build/fuzz
          key: fuzz-${{ matrix.target }}-${{ github.run_id }}-${{ github.run_attempt }}
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: failing-input-${{ matrix.target }}-${{ github.run_attempt }}
          path: properties/testdata/fuzz

  tests:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    container: *debian
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: race detector
            run: go test -race -timeout 0 ./...
          - name: fresh rapid seed
            run: go test -timeout 0 ./oracle ./properties -rapid.seed "$GITHUB_RUN_ID" -rapid.checks 2000
          - name: outside suites
            run: .ci/suites
          - name: faulty engines in a process
            run: go test -timeout 0 ./properties -run 'EveryFaultIs|LegalEngines' -faulty.on quickjs
    env:
      LOOPCHECK_REQUIRE_ENGINES: 1
    steps:
      - *checkout
      - uses: ./.github/actions/engines
      - run: ${{ matrix.run }}

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: *debian
    timeout-minutes: 15
    steps:
      - *checkout
      - run: go install ./cmd/loopcheck
      - *history
      - uses: actions/download-artifact@v7
        with:
          pattern: results-*
          path: results
      - run: loopcheck report results --history .loopcheck/history --out site
      # A new finding fails the step above, and is when the rest matters most.
      - if: &reported ${{ !cancelled() && hashFiles('site/summary.md') != '' }}
        run: cat site/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: *reported
        uses: actions/cache/save@v5
        with:
          path: .loopcheck/history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      # GitHub may evict a cache, so a copy is kept as well.
      - if: *reported
        uses: actions/upload-artifact@v6
        with:
          name: history-${{ github.run_attempt }}
          path: .loopcheck/history
          include-hidden-files: true
      - if: *reported
        run: loopcheck corpus site site/puzzles
      - if: *reported
        uses: actions/upload-pages-artifact@v4
        with:
          name: github-pages-${{ github.run_attempt }}
          path: site
          retention-days: 30
