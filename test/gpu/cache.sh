#!/usr/bin/env bash
# The kernel cache on disk, as several processes see it: cache.sh SCALE_PROGRAM
set -euo pipefail
program=$1 top=$(mktemp -d)
trap 'chmod -R u+w "$top"; rm -rf "$top"' EXIT
export AF_TRACE=kernel AF_JIT_KERNEL_CACHE_DIRECTORY=$top/not/yet/made
folder=$AF_JIT_KERNEL_CACHE_DIRECTORY

fail() { echo "FAILED: $*"; exit 1; }

# expect SITUATION WHAT [PREFIX...]: the program succeeds, and has its one kernel compiled or loaded.
expect() {
    local trace
    trace=$("${@:3}" "$program" 2>&1) || fail "$1: $trace"
    [[ $(grep '^\[kernel\]' <<<"$trace" | cut -d' ' -f2) == "$2" ]] || fail "$1: not $2 once: $trace"
}

expect 'changing scalars and shapes' compiled
expect 'a second process' loaded
entry=$(echo "$folder"/*)

truncate -s -1 "$entry"
expect 'an entry cut short' compiled
expect 'the entry that replaced it' loaded
printf 'damage' | dd of="$entry" bs=1 seek=300 conv=notrunc status=none
expect 'a damaged entry' compiled

rm "$entry"
chmod a-w "$folder"
# Root writes anywhere while it has its capabilities.
as_user=()
((EUID != 0)) || as_user=(setpriv --bounding-set=-dac_override --inh-caps=-dac_override)
expect 'a read-only folder' compiled "${as_user[@]}"
[[ -z $(ls -A "$folder") ]] || fail 'the folder was not read-only'
chmod u+w "$folder"

processes=()
for _ in 1 2 3; do
    "$program" 2>/dev/null &
    processes+=($!)
done
for process in "${processes[@]}"; do wait "$process" || fail 'processes that share the cache'; done
[[ $(echo "$folder"/*) == "$entry" ]] || fail "sharing left: $(ls "$folder")"
expect 'what they left' loaded
