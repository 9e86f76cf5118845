#!/bin/sh
# Runs a command, and labels its output if it fails. Usage: sh triage.sh COMMAND [ARGUMENT...]
# Exit status: 0 if it passed or a quarantine lets it through, 75 if it failed on a known flake, else 1.
# TRIAGE_OUT is the folder for the reports. TRIAGE_RESULTS names a folder of test results to scan beside the log.
out=${TRIAGE_OUT:-triage}
mkdir -p "$out" || exit 1
rm -f "$out/bugsig.json"

bugsig run ${TRIAGE_RESULTS:+--results "$TRIAGE_RESULTS"} --output "json=$out/bugsig.json" \
    --output "junit=$out/junit_bugsig.xml" --output "html=$out/bugsig.html" --output "html-folder=$out/report" \
    -- "$@" && exit 0
grep -qs '"retry":true,"retry_withheld"' "$out/bugsig.json" && exit 75
exit 1
