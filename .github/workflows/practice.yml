# Grades the labs that you have edited, on every push. This is practice, not your grade.
name: Practice

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: practice-${{ github.ref }}
  cancel-in-progress: true

env:
  PERFLAB_YES: "1"

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Let sanitizers start in a container
        run: sudo sysctl vm.mmap_rnd_bits=28
      # In the official image, so that what is correct here is correct on the instructor's runner.
      - run: bash perflab practice --container 2>&1
