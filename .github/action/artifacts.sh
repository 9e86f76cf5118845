# shellcheck shell=bash
# Keeps files from one triage to the next. A workflow_run event cannot write the cache, so they are artifacts.

# With fewer requests left, the triage needs them all.
SPARE_REQUESTS=40
# Each costs a request. A triage adds one copy, so two keep up with overlapping triages.
MOST_DELETED=2

# Takes a path after /repos/OWNER/REPO/actions/, and options for curl. The token stays off the command line.
actions_api() {
    curl --fail --silent --show-error --location --retry 3 --header @- "${@:2}" \
        "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/$1" <<<"Authorization: Bearer ${INPUT_TOKEN:-}"
}

# Takes an artifact's name, and prints the id and size of each that this workflow made, newest first.
# A pull request can upload an artifact of any name, but it cannot change what a workflow_run event runs.
own_artifacts() {
    local headers=$RUNNER_TEMP/bugsig-headers workflow=${GITHUB_WORKFLOW_REF%%@*} artifacts left runs
    artifacts=$(actions_api "artifacts?name=$1&per_page=100" --dump-header "$headers") || return
    left=$(tr -d '\r' <"$headers" | awk 'tolower($1) == "x-ratelimit-remaining:" { print $2 }' | tail -n 1)
    [ "${left:-$SPARE_REQUESTS}" -ge "$SPARE_REQUESTS" ] || return
    [ "$(jq '.artifacts | length' <<<"$artifacts")" != 0 ] || return 0
    runs=$(actions_api "workflows/${workflow##*/}/runs?event=workflow_run&per_page=100" |
        jq --compact-output '[.workflow_runs[].id]') || return
    jq --raw-output --argjson runs "$runs" '
        .artifacts | sort_by(.created_at) | reverse | .[]
        | select((.expired | not) and (.workflow_run.id | IN($runs[])))
        | "\(.id) \(.size_in_bytes)"' <<<"$artifacts"
}

# Takes an artifact's name and a folder, and unpacks the newest there. To find none is no failure.
# It deletes older copies, and sets `stored_bytes` to the size of those that stay.
restore_artifact() {
    local copies id size count=0
    stored_bytes=0
    copies=$(own_artifacts "$1") || return
    mkdir -p "$2"
    [ -n "$copies" ] || return 0
    actions_api "artifacts/${copies%% *}/zip" --output "$2.zip" || return
    unzip -q -o "$2.zip" -d "$2" || return
    while read -r id size; do
        count=$((count + 1))
        if [ "$count" = 1 ] || [ "$count" -gt $((1 + MOST_DELETED)) ] ||
            ! actions_api "artifacts/$id" --request DELETE 2>/dev/null; then
            stored_bytes=$((stored_bytes + size))
        fi
    done <<<"$copies"
}
