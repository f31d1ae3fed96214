#!/usr/bin/env bash
# One shard of a campaign per array task. The folder must be visible from every node.
#
#   job=$(sbatch --parsable --array=0-15 nightly.sbatch NIGHT --seed 7 --time 8h --target vulkan)
#   sbatch --dependency=afterany:"${job%%;*}" --time=30 --wrap 'cfgsmith merge NIGHT/shard-* --out NIGHT/all'
#
# Options of sbatch override those below. Slurm's time must be longer than the campaign's, which
# is otherwise stopped two minutes before it. Memory is for one worker per CPU, and cfgsmith itself.
# A task that is preempted or requeued resumes its shard.
#SBATCH --job-name=cfgsmith
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --mem-per-cpu=3G
#SBATCH --gres=gpu:1
#SBATCH --time=08:30:00
#SBATCH --signal=TERM@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

night=${1:?name the folder of the night}
shift
shard=${SLURM_ARRAY_TASK_ID:-0}
cpus=${SLURM_CPUS_PER_TASK:-1}
status=0
# Since Slurm 22.05, srun inherits the job's GPU but not its --cpus-per-task.
srun --cpus-per-task="$cpus" "${CFGSMITH:-cfgsmith}" fuzz --out "$night/shard-$shard" \
  --shard "$shard/${SLURM_ARRAY_TASK_COUNT:-1}" --jobs "$cpus" "$@" || status=$?
# New findings and untriaged failures fail the merge, not the shard.
((status == 1 || status == 3)) || exit "$status"
