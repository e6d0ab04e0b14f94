# A merge request can edit this file for its own run, so the job is feedback and not a grade of record.
grade:
  image: python:@@python-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  timeout: 30 minutes
  variables:
    GIT_STRATEGY: clone
    GIT_DEPTH: "0"
    GIT_CHECKOUT: "false" # the head is only read as data
  script:
    - |
      # A fork's copy of the target branch is the student's own, so there the merge base stands in.
      base="$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      if [ "$CI_PROJECT_ID" = "$CI_MERGE_REQUEST_PROJECT_ID" ]; then
        git fetch --quiet origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        base="$(git rev-parse FETCH_HEAD)"
      fi
      tools="$(mktemp -d)"
      git archive "$base:.grader" | tar -x -C "$tools"
    - (cd "$tools" && python -I -m venv venv && venv/bin/pip install --quiet -r requirements.txt)
    - |
      "$tools/venv/bin/grader" ci --base "$base" --head "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}" \
        --pass-mark @@pass_mark --out feedback
  artifacts:
    when: always
    paths:
      - feedback
    reports:
      junit: feedback/junit.xml
