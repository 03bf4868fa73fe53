#!/usr/bin/env bash
# usage: heat.sh MPIEXEC PROGRAM
# Two and three ranks give the very plate that one does. The program compares it with the exact one.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Open MPI may run as root and on few cores, and keeps to shared memory and the loopback interface.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated

for ranks in 1 2 3; do
    "$1" -n $ranks "$2" "$folder/$ranks" | tee "$folder/log"
    grep -q "on $ranks ranks" "$folder/log"
    cmp "$folder/1" "$folder/$ranks"
done
