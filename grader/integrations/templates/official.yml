# Grades the students' open pull requests with the hidden cases. The gradebook is kept on the branch `gradebook`.
name: Official grade

on:
  schedule:
    - cron: "23 */3 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: official-grade

jobs:
  grade:
    name: Grade and post
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    permissions:
      contents: write # to keep the gradebook
    steps:
      - name: Refuse to keep grades in a public repository
        env:
          GH_TOKEN: ${{ github.token }}
        run: test "$(gh api "repos/$GITHUB_REPOSITORY" --jq .visibility)" = private
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "@@python"
      - name: Install the grader
        working-directory: .grader
        run: |
          python -I -m venv "$RUNNER_TEMP/grader"
          "$RUNNER_TEMP/grader/bin/pip" install --quiet -r requirements.txt
      - name: Fetch the gradebook
        id: fetch
        env:
          TOKEN: ${{ github.token }}
        run: bash .grader/gradebook.sh fetch "$RUNNER_TEMP/graded"
      - name: Grade
        timeout-minutes: 150 # so that there is time to keep what was graded
        env:
          GRADER_GITHUB_TOKEN: ${{ secrets.GRADER_GITHUB_TOKEN }}
        run: |
          status=0
          assignments=(@@assignments)
          for assignment in "${assignments[@]}"; do
            "$RUNNER_TEMP/grader/bin/grader" pulls "$assignment" @@repositories \
              --pass-mark @@pass_mark --api "$GITHUB_API_URL" --out "$RUNNER_TEMP/graded" || status=$?
          done
          exit "$status"
      - name: Keep the gradebook
        if: ${{ always() && steps.fetch.outcome == 'success' }}
        env:
          TOKEN: ${{ github.token }}
        run: bash .grader/gradebook.sh keep "$RUNNER_TEMP/graded"
