#!/bin/sh
# Records two made-up weeks of a shop's CI in a scratch database, and serves it. Ctrl-C removes the database.
# Usage: sh examples/demo.sh [OPTION OF bugsig serve...]. BUGSIG names the program; else it is built.
set -eu
cd "$(dirname "$0")"
if [ -z "${BUGSIG:-}" ]; then
    cargo build --release
    BUGSIG=${CARGO_TARGET_DIR:-../target}/release/bugsig
fi
unset BUGSIG_SERVER
BUGSIG_DB=$(mktemp -d)
export BUGSIG_DB BUGSIG_SIGNATURES=demo/invoice-off-by-one-cent.yaml
trap 'rm -rf "$BUGSIG_DB"' EXIT
trap 'exit 0' INT TERM
now=$(date +%s)
build=0

# Takes a job, a branch, the log of a failure or `passed`, and more options. The commit is `age` half days old.
record() {
    job=$1 branch=$2 log=$3 result=failed build=$((build + 1))
    shift 3
    if [ "$log" = passed ]; then log=nightly/105/build-log.txt result=passed; fi
    "$BUGSIG" scan "$log" --record --fact "job=$job" --fact "branch=$branch" --fact "result=$result" \
        --fact "url=https://github.com/example/shop/actions/runs/$build" --codeowners demo/CODEOWNERS \
        --fact "duration=$((${#job} * 90))" --fact "build=$build" --fact "started=$((now - age * 43200 - 18000 + build * 60))" \
        --fact "commit=$(printf %08x "$(echo "$branch $age" | cksum | cut -d' ' -f1)")" "$@" >/dev/null
}

# Takes a job, a log, and the ages at which that job fails on main. It passes at the others.
fails() {
    case " $3 " in
        *" $age "*) record "$1" main "$2" ;;
        *) record "$1" main passed ;;
    esac
}

# The same, but it passes when it is run again.
flakes() {
    case " $3 " in *" $age "*) record "$1" main "$2" ;; esac
    record "$1" main passed --fact attempt=2
}

echo 'Recording the runs' >&2
"$BUGSIG" bugs import bugs.jsonl >/dev/null
age=27
while [ "$age" -ge 0 ]; do
    fails unit failed-job.log '2 1 0'
    fails billing demo/rounding.log '9 8'
    fails nightly nightly/101/build-log.txt '22 11 7 6 4 3 0'
    flakes web nightly/103/build-log.txt '25 18 12 5'
    flakes browser demo/checkout.log '26 23 19 16 13 10 6 2'
    case $age in
        20 | 14 | 4) record storage main sample-run ;;
        12 | 1) record storage main passed ;;
        24 | 8) record web release-2.4 passed ;;
        3) record web release-2.4 demo/types.log ;;
        21 | 10 | 7 | 5 | 2) record search faster-search demo/search.log --fact change=418 --fact base=main ;;
    esac
    if [ "$age" = 1 ]; then
        record unit gift-cards failed-job.log --fact change=421 --fact base=main
        record billing gift-cards passed --fact change=421 --fact base=main
    fi
    age=$((age - 1))
done
checkout=$("$BUGSIG" scan demo/checkout.log | sed -n 's/.*fingerprint is \([0-9a-f]*\).*/\1/p')
"$BUGSIG" history label "$checkout" --quarantine 14d --owner @shop/web --title 'The pay button appears late' >/dev/null
echo 'Open /overview at the address below' >&2
"$BUGSIG" serve "$@"
