name: Grade a pull request
description: >-
  Grade the notebooks that a pull request changes, and write the score and hints to the job summary.
  Check out the base first, with fetch-depth 0. The head is fetched and read as data.

inputs:
  base:
    description: The commit that the course is read from.
    default: ${{ github.event.pull_request.base.sha }}
  head:
    description: The commit to grade.
    default: ${{ github.event.pull_request.head.sha }}
  student:
    description: The author. Changes in any other folder under submissions/ are flagged.
    default: ${{ github.event.pull_request.user.login }}
  course:
    description: A course to use in place of the base's.
    default: ""
  pass-mark:
    description: The percentage of the points shown that passes.
    default: "100"
  token:
    description: Fetches the head. It needs only to read.
    default: ${{ github.token }}

outputs:
  folder:
    description: Holds summary.md, junit.xml and the feedback pages, all fit for the student.
    value: ${{ runner.temp }}/feedback

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      with:
        python-version: "3.11"
    - name: Install the grader
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        python -I -m venv "$RUNNER_TEMP/grader"
        "$RUNNER_TEMP/grader/bin/pip" install --quiet .
    - name: Fetch the head
      shell: bash
      env:
        HEAD: ${{ inputs.head }}
        TOKEN: ${{ inputs.token }}
      run: |
        GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)"
        export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=http.extraHeader GIT_CONFIG_VALUE_0
        git cat-file -e "$HEAD" 2>/dev/null || git fetch --quiet --no-tags --no-recurse-submodules -- origin "$HEAD"
    - name: Grade
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        STUDENT: ${{ inputs.student }}
        COURSE: ${{ inputs.course }}
        PASS_MARK: ${{ inputs.pass-mark }}
      run: |
        "$RUNNER_TEMP/grader/bin/grader" ci --base "$BASE" --head "$HEAD" --student "$STUDENT" \
          --pass-mark "$PASS_MARK" --out "$RUNNER_TEMP/feedback" ${COURSE:+--course "$COURSE"}
