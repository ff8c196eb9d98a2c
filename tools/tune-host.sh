#!/usr/bin/env bash
# Makes a dedicated runner's timings steadier, until `undo` or the next reboot.
# Usage: sudo tools/tune-host.sh apply|undo [ROOT]     (ROOT stands in for /, for tests)
set -euo pipefail
shopt -s nullglob
root=${2:-}
saved=$root/run/perflab-tune-host
cpu=$root/sys/devices/system/cpu
status=0

# Some files list every choice, with the current one in brackets.
current() { sed 's/.*\[\(.*\)\].*/\1/' "$1"; }

put() {
    if { echo "$2" >"$1"; } 2>/dev/null; then
        echo "$1: $2"
    else
        echo "$1: the kernel refused $2" >&2
        status=1
        return 1
    fi
}

change() {
    local file=$1 wanted=$2 old
    [[ -f $file ]] || return 0
    old=$(current "$file")
    [[ $old != "$wanted" ]] || return 0
    # Noted first, so that an interrupted run can be undone. Undo goes backwards, so the oldest wins.
    printf '%s\t%s\n' "$old" "$file" >>"$saved"
    put "$file" "$wanted" || sed -i '$d' "$saved"
}

apply() {
    mkdir -p "${saved%/*}"
    for file in "$cpu"/cpufreq/policy*/scaling_governor; do
        # The policy of a CPU that is offline cannot be read.
        ! cat "$file" >/dev/null 2>&1 || change "$file" performance
    done
    change "$cpu/intel_pstate/no_turbo" 1
    change "$cpu/cpufreq/boost" 0
    change "$root/sys/kernel/mm/transparent_hugepage/enabled" madvise
    file=$root/proc/sys/vm/mmap_rnd_bits
    if [[ -f $file ]] && (($(<"$file") > 28)); then
        change "$file" 28
    fi
    # Last, since it takes CPUs offline, and their settings with them.
    file=$cpu/smt/control
    if [[ -f $file && $(<"$file") == on ]]; then
        change "$file" off
    fi
    echo "Applied. If this runner is calibrated, run ./perflab calibrate again."
}

undo() {
    if [[ ! -f $saved ]]; then
        echo "Nothing to undo."
        return
    fi
    while IFS=$'\t' read -r old file; do
        put "$file" "$old" || true
    done < <(tac "$saved")
    ((status != 0)) || rm "$saved"
}

if [[ ${1:-} != apply && ${1:-} != undo ]]; then
    echo "Usage: sudo tools/tune-host.sh apply|undo" >&2
    exit 2
elif [[ -z $root ]] && ((EUID != 0)); then
    echo "This changes kernel settings. Run it with sudo." >&2
    exit 2
fi
"$1"
exit "$status"
