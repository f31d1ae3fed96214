# A GitHub Actions workflow for a runner that has cfgsmith and the driver installed. It fails on
# groups that last night did not have and that known-issues.txt does not list, and on a night that
# did not test the driver.
name: cfgsmith
on:
  schedule:
    - cron: '0 1 * * *'
  workflow_dispatch:
jobs:
  fuzz:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: night
          key: cfgsmith-${{ github.run_id }}
          restore-keys: cfgsmith-
      - name: Fuzz
        run: |
          set -- --out night --time 4h --target vulkan
          if [ -d night ]; then mv night last-night; set -- "$@" --baseline last-night; fi
          if [ -f known-issues.txt ]; then set -- "$@" --known known-issues.txt; fi
          cfgsmith fuzz "$@"
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: night
          key: cfgsmith-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: cfgsmith
          path: night
