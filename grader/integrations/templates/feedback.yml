# Runs the handout's checker on each pull request. It knows the public cases only, and sets no grade.
name: Feedback

on: pull_request

permissions:
  contents: read

concurrency:
  group: feedback-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  feedback:
    name: Check the notebooks
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge commit and the base
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "@@python"
          cache: pip
      - name: Install the libraries
        run: python -I -m pip install --quiet -r requirements.txt
      - name: Check
        shell: bash
        run: |
          status=0 shown="$RUNNER_TEMP/feedback.md" copies=(':!*.ipynb_checkpoints/*')
          changed() { ! git diff --quiet HEAD^1 HEAD -- "$@"; }
          for checker in *_checker.py; do
            name="${checker%_checker.py}"
            copies+=(":(icase)*$name*.ipynb")
            changed "$name.ipynb" '*.py' || continue
            python "./$checker" "./$name.ipynb" >"$RUNNER_TEMP/checked" 2>&1 || status=$?
            printf '## %s\n\n' "$name.ipynb"
            # Indented, so that Markdown shows the notebook's own words as they are.
            head -c 100000 "$RUNNER_TEMP/checked" | tr -d '\000-\010\013-\037' | fold -s -w 110 | sed 's/^/    /'
            echo
          done >"$shown"
          if [ ! -s "$shown" ] && changed "${copies[@]}"; then
            echo "A copy is not checked; save your work under the notebook's own name, in the top folder." >"$shown"
            status=1
          fi
          [ -s "$shown" ] || echo "No notebook changed, so there is nothing to check." >"$shown"
          head -c 1000000 "$shown" >>"$GITHUB_STEP_SUMMARY"
          pause="$(python -I -c 'import secrets; print(secrets.token_hex())')"
          echo "::stop-commands::$pause"
          cat "$shown"
          echo "::$pause::"
          exit "$status"
