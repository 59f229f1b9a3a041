#!/usr/bin/env bash
# compare.sh GP TREES: each one's metrics, and their difference with its paired interval.
set -euo pipefail
gp=$(kp score < "$1" | pick metric value=gp_full)
trees=$(kp score < "$2" | pick value=xgboost_tuned)
difference=$(kp score --ci --against "$2" < "$1" | pick value=difference low high)
paste <(echo "$gp") <(echo "$trees") <(echo "$difference")
