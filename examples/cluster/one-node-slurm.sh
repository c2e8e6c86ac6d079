#!/usr/bin/env bash
# Starts a throwaway Slurm of one node on loopback, runs a command, waits for the jobs that it submits, and stops.
#
#   one-node-slurm.sh slurm.sh 4 samples measure cave
#
# It needs Debian's slurm-wlm and Python 3, and touches neither the machine's own Slurm nor its munge key.
set -euo pipefail
PATH=$PATH:/usr/sbin
host=$(hostname -s) user=$(id -un)

# Slurm listens either everywhere or at the address of the host's name.
if getent ahostsv4 "$(hostname)" | grep -qv '^127\.' || ! getent ahostsv4 "$(hostname)" >/dev/null; then
    echo "$(hostname) must resolve to a loopback address; see /etc/hosts" >&2
    exit 2
fi
read -r control_port node_port < <(python3 -c '
import socket
print(*(server.getsockname()[1] for server in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]))')

state=$(mktemp -d)
daemons=()
stop() {
    status=$?
    [ "$status" = 0 ] || tail -n 5 "$state"/*.log >&2
    [ ${#daemons[@]} -lt 3 ] || timeout 5 scancel --user "$user" || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$state"
}
trap stop EXIT

chmod 755 "$state"
export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=pcgkit
SlurmctldHost=$host($(hostname))
SlurmctldPort=$control_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/control
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/control.pid
SlurmdPidFile=$state/node.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$(hostname) CPUs=$(nproc)
PartitionName=local Nodes=$host Default=YES
CONF

# Runs a test until it succeeds, for at most so many seconds.
await() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || { echo "gave up waiting for: $*" >&2; exit 2; }
        sleep 0.2
    done
}
node_is_idle() { [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; }
queue_is_empty() { jobs=$(squeue --noheader) && [ -z "$jobs" ]; }

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munge.pid" --seed-file "$state/munge.seed" >"$state/munge.log" 2>&1 &
daemons+=($!)
await 10 test -S "$state/munge.socket"
mkdir "$state/control" "$state/node"
slurmctld -D >"$state/control.log" 2>&1 &
daemons+=($!)
slurmd -D >"$state/node.log" 2>&1 &
daemons+=($!)
await 60 node_is_idle

"$@"
await "${WAIT_SECONDS:-600}" queue_is_empty
if squeue --noheader --states all --format '%i %T' | grep -v COMPLETED >&2; then
    exit 1
fi
