#!/usr/bin/env bash
# Runs a program under Oclgrind's checks for races, bounds and misuse of the API, and makes sure that
# it reached every shared kernel: oclgrind.sh PROGRAM KERNEL_FOLDER
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# AF_MEM_DEBUG gives each array a buffer of its own size, so that an overrun is seen.
status=0
for part in "" plain; do
    AF_BACKEND=opencl AF_MEM_DEBUG=1 AF_JIT_KERNEL_TRACE=$work AF_JIT_KERNEL_CACHE_DIRECTORY=/dev/null \
        oclgrind --data-races --check-api --max-errors 3 --log "$work/log" "$1" "$part" || status=1
    if [[ ! -f $work/log || -s $work/log ]]; then
        cat "$work/log"
        status=1
    fi
done
((status == 0)) || exit 1

for file in "$2"/*.h; do
    grep -qF "gpu/kernels/${file##*/}\"" "$work"/*.cl && continue
    echo "${file##*/} did not run: add a case to test/gpu/kernels/"
    status=1
done
exit $status
