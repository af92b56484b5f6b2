#!/usr/bin/env bash
# Draws the ratios in rapamg-bench's JSON as an SVG, on standard output. Needs jq.
#
#   bench/chart.sh PATTERN FILE...
#
# PATTERN is a regular expression that selects ratios by name, such as 'hypre best|cuSPARSE'.
# Each ratio has a panel, with a row for each problem. A bar's tooltip names hypre's setting.
set -euo pipefail
if (($# < 2)); then
    echo "usage: $0 PATTERN FILE..." >&2
    exit 2
fi
jq --raw-output --slurp --arg pattern "$1" --from-file "$(dirname "$0")/chart.jq" "${@:2}"
