# Runs a class from the staff's private repository. docs/class/by-hand.md says how to set it up.
# Never give it a trigger that a student can cause: it uses the pinned runners.
name: Class

on:
  schedule:
    - cron: "7 * * * *" # collects
    - cron: "52 */6 * * *" # collects and grades
  workflow_dispatch:

permissions: {}

# Two groups, so that a long grading run leaves no gap in collection.
concurrency:
  group: class-${{ github.event.schedule == '7 * * * *' && 'collect' || 'grade' }}

env:
  PERFLAB_YES: "1"
  RESULTS_REMOTE: ${{ github.server_url }}/${{ github.repository }}

jobs:
  collect:
    # A job with no runner would wait for a day, so nothing runs until the shards are declared.
    if: vars.PERFLAB_SHARDS != ''
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    concurrency: class-results-collect
    permissions:
      contents: write # the results branch
    steps:
      - name: Refuse to run in a public repository
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ "$(gh api "repos/$GITHUB_REPOSITORY" --jq .visibility)" != private ]; then
            echo "::error::Grades and pinned runners belong in a private repository."
            exit 1
          fi
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Fetch the results so far
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh auth setup-git && tools/results-branch.sh pull "$RESULTS_REMOTE"
      - name: Collect
        env:
          GH_TOKEN: ${{ secrets.STUDENT_REPOSITORIES_TOKEN || github.token }}
        run: ./perflab class collect 2>&1
      - name: Keep the results
        if: ${{ !cancelled() && hashFiles('results/class/class.json') != '' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: tools/results-branch.sh push "$RESULTS_REMOTE"

  grade:
    needs: collect
    if: github.event.schedule != '7 * * * *'
    runs-on: [self-hosted, perflab]
    timeout-minutes: 330
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(vars.PERFLAB_SHARDS) }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          clean: false # keeps .venv and build/ from one run to the next
      - name: Fetch the results so far
        id: fetch
        env:
          GH_TOKEN: ${{ github.token }}
          # For this step alone, so that the token is never stored on the runner.
          GIT_CONFIG_COUNT: "2"
          GIT_CONFIG_KEY_0: credential.helper
          GIT_CONFIG_VALUE_0: ""
          GIT_CONFIG_KEY_1: credential.helper
          GIT_CONFIG_VALUE_1: '!f() { echo username=x-access-token; echo "password=$GH_TOKEN"; }; f'
        run: rm -rf results/class && tools/results-branch.sh pull "$RESULTS_REMOTE"
      - name: Grade. Status 3 leaves some submissions for staff, and the report lists them.
        timeout-minutes: 310
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          ./perflab doctor --container 2>&1
          ./perflab class grade --shard "$SHARD" 2>&1 || [ $? -eq 3 ]
      - name: Set the new verdicts apart
        if: always() && steps.fetch.outcome == 'success'
        run: tools/results-branch.sh new "$RUNNER_TEMP/new"
      - if: always() && steps.fetch.outcome == 'success'
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/new
          retention-days: 1

  merge:
    needs: [collect, grade]
    if: ${{ !cancelled() && needs.collect.result == 'success' && needs.grade.result != 'skipped' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # the results branch
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: shard-*
          path: results/shards
          merge-multiple: true
      - name: Merge, and keep the results
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          tools/results-branch.sh pull "$RESULTS_REMOTE"
          ./perflab class merge results/shards 2>&1
          tools/results-branch.sh push "$RESULTS_REMOTE"
      - run: ./perflab class report 2>&1 && ./perflab class export 2>&1
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: report
          path: results/class/report
          retention-days: 2
