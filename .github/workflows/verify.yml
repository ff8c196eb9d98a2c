# Notices when a new CPU or compiler has worn a lab down.
name: Weekly verify

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  PERFLAB_YES: "1"

jobs:
  verify:
    if: vars.PERFLAB_UPSTREAM == 'true'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: sudo sysctl vm.mmap_rnd_bits=28
      - name: Verify every lab. Status 3 means only that this runner could not tell.
        run: ./perflab verify --container 2>&1 || [ $? -eq 3 ]

  # GitHub turns a public repository's schedules off after 60 days without activity.
  stay-enabled:
    if: vars.PERFLAB_UPSTREAM == 'true' && github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: write # to enable this workflow
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh api --method PUT "repos/$GITHUB_REPOSITORY/actions/workflows/verify.yml/enable"
