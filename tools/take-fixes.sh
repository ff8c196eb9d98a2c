#!/usr/bin/env bash
# Merges the course's latest version into a student's copy, be it a fork, a clone, or a repository
# made from a template, which shares no history with the course.
# Usage: tools/take-fixes.sh [COURSE_URL]
set -euo pipefail

take_fixes() {
    local course=${1:-course} latest first commit count fewest='' origin
    if [[ $course == course ]] && ! git remote get-url course >/dev/null 2>&1; then
        echo "Give the course's address once: tools/take-fixes.sh COURSE_URL" >&2
        exit 2
    fi
    git fetch --quiet -- "$course" main
    latest=$(git rev-parse FETCH_HEAD)
    git remote get-url course >/dev/null 2>&1 || git remote add course "$course"

    if ! git merge-base HEAD "$latest" >/dev/null; then
        # The copy was made from the version of the course that its first commit is closest to.
        first=$(git rev-list --max-parents=0 HEAD | tail -n 1)
        for commit in $(git rev-list --reverse "$latest"); do
            count=$(git diff-tree -r --name-only "$commit" "$first" | wc -l)
            if [[ -z $fewest ]] || ((count < fewest)); then
                fewest=$count origin=$commit
            fi
        done
        # This changes no file. It only tells git what the copy already has.
        git merge --quiet --strategy=ours --allow-unrelated-histories \
            --message "Join the course's history" "$origin"
    fi
    git merge --no-edit --message "Take the course's fixes" "$latest"
}

# On one line, since the merge may replace this file while bash is reading it.
take_fixes "$@"; exit
