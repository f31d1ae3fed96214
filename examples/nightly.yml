# A GitHub Actions workflow for a runner that has cfgsmith and the driver installed, and the label
# `gpu`. It fails on groups that last night did not have and that known-issues.txt does not list,
# and on a night that did not test the driver.
name: cfgsmith
on:
  schedule:
    - cron: '0 1 * * *'
  workflow_dispatch:
permissions:
  contents: read
# Each night is the baseline of the next, so two must not overlap.
concurrency: cfgsmith
jobs:
  fuzz:
    runs-on: [self-hosted, linux, gpu]
    # Longer than --time. Without it, a job is cancelled after 6 hours.
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: night
          # A cache cannot be replaced, and a rerun keeps its run_id.
          key: cfgsmith-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: cfgsmith-
      - name: Fuzz
        id: fuzz
        run: |
          set -- --out night --time 4h --target vulkan
          if [ -d night ]; then mv night last-night; set -- "$@" --baseline last-night; fi
          if [ -f known-issues.txt ]; then set -- "$@" --known known-issues.txt; fi
          cfgsmith fuzz "$@" || status=$?
          # After bad usage or input, the folder may lack the baseline's groups.
          if [ "${status:-0}" != 2 ]; then echo "keep=true" >>"${GITHUB_OUTPUT:-/dev/null}"; fi
          exit "${status:-0}"
      - uses: actions/cache/save@v4
        if: always() && steps.fuzz.outputs.keep == 'true'
        with:
          path: night
          key: cfgsmith-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: cfgsmith-${{ github.run_attempt }}
          path: night
