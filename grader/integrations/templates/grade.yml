# A pull request can edit this file for its own run, so the check is feedback and not a grade of record.
name: Grade

on: pull_request

permissions:
  contents: read

concurrency:
  group: grade-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  grade:
    name: Grade the notebooks
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # The base, so that the action, the grader and the course are never the pull request's.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          fetch-depth: 0
          persist-credentials: false
      # With `$/`, the action would come from the pull request's own commit.
      - uses: @@action # zizmor: ignore[self-repository]
        with:
          pass-mark: "@@pass_mark"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: feedback
          path: ${{ runner.temp }}/feedback
          if-no-files-found: ignore
