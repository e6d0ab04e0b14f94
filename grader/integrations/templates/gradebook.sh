#!/usr/bin/env bash
# Carries a folder of grades from and to the branch `gradebook`. Run it in the course's repository:
#
#   bash .grader/gradebook.sh fetch graded
#   bash .grader/gradebook.sh keep graded
set -euo pipefail
verb=$1 folder=$2
origin=$(git remote get-url origin)
if [ -n "${TOKEN:-}" ]; then
    GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=http.extraHeader GIT_CONFIG_VALUE_0
fi

case $verb in
fetch)
    if [ -e "$folder" ]; then
        echo "$folder exists, and may hold marks; move it away, or name another folder." >&2
        exit 2
    fi
    branch=$(git ls-remote --heads "$origin" refs/heads/gradebook)
    if [ -n "$branch" ]; then
        git clone --quiet --depth 1 --branch gradebook --config core.autocrlf=false "$origin" "$folder"
        (umask 077 && cat "$folder"/gradebook.part.* >"$folder/gradebook.sqlite")
    else
        git init --quiet "$folder"
    fi
    ;;
keep)
    cd "$folder"
    [ -d .git ] || { echo "$folder was not fetched with this script." >&2 && exit 2; }
    [ -s gradebook.sqlite ] || exit 0
    # GitHub takes no file over 100 MiB, and the gradebook holds every notebook.
    rm -f gradebook.part.*
    split -b 32m gradebook.sqlite gradebook.part.
    git add --all --force -- . ':!gradebook.sqlite' ':!*.lock'
    git diff --cached --quiet || git -c user.name=grader -c user.email=grader@invalid commit --quiet -m "Update grades"
    # Never forced: if the branch has moved since the fetch, its marks must not be lost.
    git push --quiet "$origin" HEAD:refs/heads/gradebook
    ;;
*)
    echo "Say fetch or keep, then the folder." >&2
    exit 2
    ;;
esac
