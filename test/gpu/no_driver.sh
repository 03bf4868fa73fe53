#!/usr/bin/env bash
# Where the machine has no CUDA driver, a call says so: no_driver.sh SCALE_PROGRAM
if /sbin/ldconfig -p | grep -q 'libcuda\.so\.1 '; then exit 77; fi
output=$(AF_BACKEND=cuda "$1") && exit 1
echo "$output"
[[ $output == *'no CUDA driver is installed'* ]]
