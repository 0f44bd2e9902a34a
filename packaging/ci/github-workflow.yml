# Verifies in four shards, and merges them. It expects a checkout of understudy, such as a submodule, in tools/understudy.
name: understudy
on: [pull_request]
jobs:
  shard:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: ./tools/understudy
        continue-on-error: true # the merged report decides
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          report: shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json
          if-no-files-found: error
  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: ./tools/understudy
        with:
          command: report shard-*.json
