#!/usr/bin/env bash
# Runs a command against a one-node Slurm that exists only for it.
#
# In its own network, mount, host-name and process namespaces it cannot see or touch a real cluster
# or its configuration, and its daemons end with it. The scheduler's record of finished jobs is
# left in slurm-jobs.txt.
set -euo pipefail
if (($$ != 1)); then
    exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

hostname node
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, Slurm's address look-ups fail
mount -t tmpfs tmpfs /etc/slurm
mount -t tmpfs -o mode=755 tmpfs /run
state=/run/slurm
mkdir $state $state/controller $state/node /run/munge
echo "127.0.0.1 localhost node" >$state/hosts
mount --bind $state/hosts /etc/hosts

echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
touch $state/gpu # Slurm only checks that a device file is there
echo "Name=gpu File=$state/gpu" >/etc/slurm/gres.conf
cat >/etc/slurm/slurm.conf <<END
ClusterName=private
SlurmctldHost=node(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
GresTypes=gpu
NodeName=node NodeAddr=127.0.0.1 CPUs=8 RealMemory=64000 Gres=gpu:1
PartitionName=all Nodes=node Default=YES
END

mungekey --keyfile $state/munge.key
munged --force --key-file $state/munge.key --log-file $state/munge.log --seed-file $state/munge.seed
slurmctld
slurmd
timeout 60 sh -c 'until [ "$(sinfo --noheader --format %t)" = idle ]; do sleep 0.2; done'

status=0
"$@" || status=$?
scontrol --oneliner show jobs >slurm-jobs.txt
exit $status
