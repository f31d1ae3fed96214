#!/usr/bin/env bash
# One shard of a campaign per array task. The folder must be visible from every node.
#
#   job=$(sbatch --parsable --array=0-15 nightly.sbatch NIGHT --seed 7 --time 8h --target vulkan)
#   sbatch --dependency=afterany:"$job" --wrap 'cfgsmith merge NIGHT/shard-* --out NIGHT/all'
#
# A task that is preempted or requeued resumes its shard.
#SBATCH --job-name=cfgsmith
#SBATCH --requeue
set -euo pipefail

night=$1
shift
status=0
srun "${CFGSMITH:-cfgsmith}" fuzz --out "$night/shard-$SLURM_ARRAY_TASK_ID" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --jobs "${SLURM_CPUS_PER_TASK:-1}" "$@" || status=$?
# New findings and untriaged failures fail the merge, not the shard.
((status <= 1 || status == 3))
