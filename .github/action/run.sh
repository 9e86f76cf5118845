#!/usr/bin/env bash
# The steps of action.yml: locate, build and scan. Inputs arrive as INPUT_* variables.
# It must also run in macOS's bash 3.2.
# shellcheck disable=SC2016 # jq's variables stand in single quotes.
set -euo pipefail
# shellcheck source=.github/action/artifacts.sh
source "$GITHUB_ACTION_PATH/.github/action/artifacts.sh"
# shellcheck source=.github/action/history.sh
source "$GITHUB_ACTION_PATH/.github/action/history.sh"
# shellcheck source=.github/action/install.sh
source "$GITHUB_ACTION_PATH/.github/action/install.sh"

fail() {
    echo "::error title=bugsig::$1"
    exit 2
}

output() {
    printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"
}

# Takes an input's name and its value.
is_true() {
    case $2 in
        true) return 0 ;;
        false | '') return 1 ;;
        *) fail "the input \`$1\` must be true or false" ;;
    esac
}

# Appends each line of $2 that is not blank to `arguments`, trimmed, with $1 before it.
add_lines() {
    local line
    while read -r line; do
        [ -z "$line" ] || arguments+=("$1$line")
    done <<<"${2//$'\r'/}"
}

is_workflow_run() {
    [ "${GITHUB_EVENT_NAME:-}" = workflow_run ]
}

# Takes a jq filter.
from_event() {
    jq --raw-output "$1" "$GITHUB_EVENT_PATH"
}

# Takes the value of --comment, which is empty if the event has no pull request.
add_comment() {
    if ! is_true comment "${INPUT_COMMENT:-}"; then
        if is_true label "${INPUT_LABEL:-}"; then fail "the input \`label\` needs \`comment: true\`"; fi
    elif [ -z "$1" ]; then
        echo 'No comment is posted, because this event has no pull request.'
    else
        arguments+=("--comment=$1" "--comment-name=${INPUT_COMMENT_NAME:-}")
        if is_true label "${INPUT_LABEL:-}"; then arguments+=(--label); fi
        export GITHUB_TOKEN=${INPUT_TOKEN:-}
    fi
}

scan_paths() {
    if is_true rerun "${INPUT_RERUN:-}"; then
        fail "the input \`rerun\` needs a workflow_run event and no \`path\`; a run cannot rerun itself"
    fi
    add_comment "${PULL_REQUEST:+$GITHUB_REPOSITORY#$PULL_REQUEST}"
    if [[ $INPUT_PATH = */actions/runs/* ]]; then export GITHUB_TOKEN=${INPUT_TOKEN:-}; fi
    arguments+=(--format=github --)
    add_lines '' "$INPUT_PATH"
    "$INPUT_BINARY" scan "${arguments[@]}" || status=$?
}

# Nothing of the run's own commit is checked out or run. Its logs and job names may come from a fork, so the
# runner is told to take no commands from what is printed meanwhile.
scan_workflow_run() {
    local link pause=bugsig-$RANDOM$RANDOM$RANDOM$RANDOM
    link=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/
    link+=$(from_event '.workflow_run | "\(.id)/attempts/\(.run_attempt // 1)"')
    export GITHUB_TOKEN=${INPUT_TOKEN:-}
    add_comment auto
    if is_true rerun "${INPUT_RERUN:-}"; then
        arguments+=(--rerun "--max-attempts=${INPUT_MAX_ATTEMPTS:-2}")
        add_lines --rerun-wait= "${INPUT_RERUN_WAIT:-}"
    fi
    saves_history=false
    if is_true history "${INPUT_HISTORY:-true}"; then
        arguments+=(--record "--backfill=${INPUT_BACKFILL:-5}")
        if [ -z "${BUGSIG_SERVER:-}${BUGSIG_DB:-}" ]; then open_history "$folder/history"; fi
    fi
    if is_true all-jobs "${INPUT_ALL_JOBS:-}"; then arguments+=(--all-jobs); fi

    echo "::stop-commands::$pause"
    "$INPUT_BINARY" scan "${arguments[@]}" -- "$link" 2>&1 | tee "$folder/scan.log" || status=$?
    echo "::$pause::"
    if $saves_history; then save_history; fi
    if grep -q '^warning: ' "$folder/scan.log"; then
        echo "::warning title=bugsig::Something could not be read or written. This step's log says what."
    fi
}

write_outputs() {
    local verdict otherwise=passed
    # A run can be cancelled, or fail to start, with no failed job.
    if $is_linked && [ "$(from_event .workflow_run.conclusion)" != success ]; then otherwise=unknown; fi
    verdict='map(.verdict) as $all | first(("unknown", "partly-known", "known") | select(IN($all[]))) // $otherwise'
    output verdict "$(jq --slurp --raw-output --arg otherwise "$otherwise" "$verdict" "$folder/report.json")"
    output labels "$(jq --slurp --compact-output 'map(.labels[]) | unique' "$folder/report.json")"
    output retry "$(jq --slurp 'map(select(.verdict != "passed")) | length > 0 and all(.retry)' "$folder/report.json")"
    output report "$folder/report.json"
    cat "$folder/report.md" >>"$GITHUB_STEP_SUMMARY"
}

scan() {
    command -v jq >/dev/null || fail 'this action needs jq'
    status=0
    is_linked=false
    folder=$(mktemp -d "$RUNNER_TEMP/bugsig-report.XXXXXX")
    if [ -n "${INPUT_SERVER:-}" ]; then export BUGSIG_SERVER=$INPUT_SERVER; fi
    if [ -n "${INPUT_SERVER_TOKEN:-}" ]; then export BUGSIG_TOKEN=$INPUT_SERVER_TOKEN; fi

    arguments=(--keep-going)
    add_lines --signatures= "${INPUT_SIGNATURES:-}"
    arguments+=("--output=json=$folder/report.json" "--output=markdown=$folder/report.md")
    add_lines --fact= "${INPUT_FACTS:-}"
    add_lines --fail-on= "$(tr , '\n' <<<"${INPUT_FAIL_ON:-}")"
    if is_true retry-flaky "${INPUT_RETRY_FLAKY:-}"; then arguments+=(--retry-flaky); fi

    if [[ ${INPUT_PATH:-} = *[![:space:]]* ]]; then
        scan_paths
    elif is_workflow_run; then
        is_linked=true
        scan_workflow_run
    else
        fail "the input \`path\` is empty; only a workflow_run event needs none"
    fi
    # There is a report also when `fail-on` held, or one job of several could not be read.
    if [ -f "$folder/report.json" ]; then write_outputs; fi
    return "$status"
}

case ${1:-} in
    locate) locate ;;
    build) build ;;
    scan) scan ;;
    *) fail 'usage: run.sh locate|build|scan' ;;
esac
