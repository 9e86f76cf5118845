#!/usr/bin/env bash
# Runs the GitHub Action's script as a runner would. Usage: tests/action.sh PATH/TO/bugsig
# tests/it/ci/action.rs runs it on a workflow_run event, and install.rs against a release.
set -euo pipefail
bugsig=$(realpath "${1:?give the path of a bugsig binary}")
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The PATH of each step: its tools, and no bugsig or cargo.
mkdir "$scratch/bin"
for tool in bash cat find git jq mktemp sort tr; do
    ln -s "$(command -v "$tool")" "$scratch/bin/"
done

fail() {
    echo "FAILED: $case: $1" >&2
    tail -n 20 "$scratch"/{log,output,summary} >&2
    exit 1
}

# Takes the case's name, the exit status to expect, the step, and variables.
step() {
    case=$1
    local status=0
    : >"$scratch/output"
    : >"$scratch/summary"
    env -i PATH="$scratch/bin" BUGSIG_DB="$scratch/db" GITHUB_ACTION_PATH="$PWD" \
        GITHUB_REPOSITORY=example/shop \
        GITHUB_OUTPUT="$scratch/output" GITHUB_STEP_SUMMARY="$scratch/summary" \
        RUNNER_TEMP="$scratch" RUNNER_OS=Linux RUNNER_ARCH=X64 INPUT_BINARY="$bugsig" "${@:4}" \
        bash .github/action/run.sh "$3" >"$scratch/log" 2>&1 </dev/null || status=$?
    [ "$status" = "$2" ] || fail "the exit status is $status, not $2"
}

# Takes a file of the last step (log, output or summary), and texts.
has() {
    for text in "${@:2}"; do grep -qF -- "$text" "$scratch/$1" || fail "the $1 lacks $text"; done
}

lacks() {
    if grep -qF -- "$2" "$scratch/$1"; then fail "the $1 has $2"; fi
}

# Puts a program on the steps' PATH that prints its arguments and token.
stand_in() {
    cat >"$scratch/bin/$1" <<'END'
#!/bin/sh
printf '<%s>\n' "$@" "token=$GITHUB_TOKEN"
END
    chmod +x "$scratch/bin/$1"
}

sample=INPUT_PATH=examples/sample-run

step 'the sample run' 0 scan "$sample"
has output verdict=partly-known retry=false 'labels=["etcd","etcd-voting-member-missing",'
has summary etcd-voting-member-missing
has log '::error title=etcd-voting-member-missing::'
[ -s "$(sed -n 's/^report=//p' "$scratch/output")" ] || fail 'there is no report'

step 'a known flake' 0 scan INPUT_PATH=examples/nightly/103
has output verdict=known retry=true

step 'own signatures' 0 scan INPUT_PATH=examples/nightly/101 INPUT_SIGNATURES=examples/signatures
has output verdict=known '"git-index-locked"'

step 'facts' 0 scan "$sample" INPUT_FACTS=$'job=a b\nresult=passed\n'
has output verdict=passed

step 'fail-on keeps the outputs' 1 scan "$sample" 'INPUT_FAIL_ON=problem, unexplained'
has output verdict=partly-known

odd="$scratch/a b; \$(exit 1) *.log"
echo 'npm error code ECONNRESET' >"$odd"
step 'several paths, taken as written' 0 scan "INPUT_PATH=  $odd"$'\r\n\nexamples/sample-run\n'
has output npm-download-failed etcd-voting-member-missing

step 'a path is never an option' 0 scan INPUT_PATH=--help
lacks log Usage
step 'a missing path' 0 scan INPUT_PATH=no-such-run
has summary no-such-run 'missing or empty'
has output verdict=unknown retry=false
step 'a missing path beside a flake' 1 scan INPUT_PATH=$'no-such-run\nexamples/nightly/103' INPUT_FAIL_ON=problem
has output verdict=known retry=false
step 'a rerun from inside the run' 2 scan "$sample" INPUT_RERUN=true
has log workflow_run
step 'no path' 2 scan 'INPUT_PATH= '
has log 'is empty'
step 'a misspelt flag' 2 scan "$sample" INPUT_COMMENT=yes
has log 'must be true or false'
step 'labels without a comment' 2 scan "$sample" INPUT_LABEL=true

step 'a named binary' 0 locate
has output "binary=$bugsig"
lacks output cache-key
step 'a named binary that is missing' 2 locate INPUT_BINARY=no-such-program
step 'a build without Rust' 2 build
stand_in cargo
step 'a build' 0 build
has log '<install>' '<--locked>' "<$scratch/bugsig>"

stand_in bugsig
step 'a binary on PATH' 0 locate INPUT_BINARY=
has output "binary=$scratch/bin/bugsig"

comment=("$sample" INPUT_BINARY=bugsig INPUT_COMMENT=true INPUT_COMMENT_NAME=unit)
comment+=(INPUT_LABEL=true INPUT_TOKEN=t0)
step 'a comment' 0 scan "${comment[@]}" PULL_REQUEST=7
has log '<--comment=example/shop#7>' '<--comment-name=unit>' '<--label>' '<token=t0>'
step 'a comment without a pull request' 0 scan "${comment[@]}"
lacks log --comment
has log '<token=>'

echo "The action's script passes."
