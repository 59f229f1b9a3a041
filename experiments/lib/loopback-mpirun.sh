#!/usr/bin/env bash
# loopback-mpirun.sh RANKS COMMAND...: runs ranks over TCP on this machine alone.
# Open MPI's launcher listens on every interface, so it gets a private network with only loopback.
set -euo pipefail
as_root=()
((EUID == 0)) || as_root=(--map-root-user)
PATH=$PATH:/usr/sbin:/sbin
exec unshare --net "${as_root[@]}" bash -c 'ip link set lo up && exec "$@"' - \
    mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,tcp \
    --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo -n "$@"
