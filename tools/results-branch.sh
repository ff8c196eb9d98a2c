#!/usr/bin/env bash
# Keeps results/class in the branch `results` of a private repository.
# Usage: tools/results-branch.sh pull|push URL
#        tools/results-branch.sh new DIR     copies what the last pull lacked, for `class merge`
set -euo pipefail
if [[ $# != 2 || ! $1 =~ ^(pull|push|new)$ ]]; then
    echo "Usage: tools/results-branch.sh pull|push URL, or new DIR" >&2
    exit 2
fi
remote=$2
folder=$(dirname -- "${BASH_SOURCE[0]}")/../results/class
mkdir -p "$folder"

# Submissions are named by their hash, so git must not touch their line ends.
results() {
    git -C "$folder" -c core.autocrlf=false -c user.name=perflab -c user.email=perflab@localhost "$@"
}

if [[ ! -d $folder/.git ]]; then
    results init --quiet --initial-branch=results
fi
printf '%s\n' '/report/' '/service/' '/posts/' '.*.lock' '.*.partial' >"$folder/.git/info/exclude"

take_in() {
    local found
    found=$(results ls-remote -- "$remote" refs/heads/results)
    [[ -n $found ]] || return 0
    results fetch --quiet -- "$remote" results
    # Only the class list and contacts can conflict, when two machines both collected. Either
    # side is true as of its own time.
    if ! results merge --quiet --no-edit --strategy-option=theirs FETCH_HEAD; then
        results merge --abort 2>/dev/null || true
        echo "This folder and the branch hold separate collections. Move one of them away." >&2
        exit 1
    fi
}

results add --all
results diff --cached --quiet || results commit --quiet --message "Record results"
if [[ $1 == new ]]; then
    mkdir -p -- "$2"
    { results diff -z --name-only --diff-filter=A FETCH_HEAD HEAD && printf '%s\0' class.json secret; } |
        tar -C "$folder" --null -T - -c | tar -C "$2" -x
    exit
fi
take_in
if [[ $1 == push ]]; then
    # Another job may have pushed meanwhile.
    results push --quiet -- "$remote" results || { take_in && results push --quiet -- "$remote" results; }
fi
