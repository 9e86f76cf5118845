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

# Takes a run's id, and tells whether it is one of this workflow. `own_runs` has the latest hundred.
# A pull request can upload an artifact of any name, but it cannot change what a workflow_run event runs.
is_own_run() {
    local path=${GITHUB_WORKFLOW_REF%%@*}
    if grep -qx "$1" <<<"$own_runs"; then return 0; fi
    [ "$1" -lt "$(tail -n 1 <<<"${own_runs:-0}")" ] &&
        [ "$(actions_api "runs/$1" | jq --raw-output '"\(.event) \(.path)"')" = "workflow_run ${path#*/*/}" ]
}

# Takes an artifact's name and a folder, and unpacks this workflow's newest there. To find none is no failure.
# It deletes older copies, and sets `stored_bytes` to the size of those that stay.
restore_artifact() {
    local headers=$RUNNER_TEMP/bugsig-headers workflow=${GITHUB_WORKFLOW_REF%%@*} listing left copies id size run
    local found=0
    listing=$(actions_api "artifacts?name=$1&per_page=100" --dump-header "$headers") || return
    left=$(tr -d '\r' <"$headers" | awk 'tolower($1) == "x-ratelimit-remaining:" { print $2 }' | tail -n 1)
    [ "${left:-$SPARE_REQUESTS}" -ge "$SPARE_REQUESTS" ] || return
    listing=$(jq '.artifacts | map(select((.expired | not) and .workflow_run.head_repository_id == .workflow_run.repository_id))
        | sort_by(.created_at) | reverse' <<<"$listing")
    # A full page hides further copies, so then there is no room.
    stored_bytes=$(jq 'if length < 100 then map(.size_in_bytes) | add // 0 else 999999999999 end' <<<"$listing")
    copies=$(jq --raw-output '.[] | "\(.id) \(.size_in_bytes) \(.workflow_run.id)"' <<<"$listing")
    mkdir -p "$2"
    [ -n "$copies" ] || return 0
    own_runs=$(actions_api "workflows/${workflow##*/}/runs?event=workflow_run&per_page=100" |
        jq '.workflow_runs[].id') || return
    while read -r id size run && [ "$found" -le "$MOST_DELETED" ]; do
        is_own_run "$run" || continue
        found=$((found + 1))
        if [ "$found" = 1 ]; then
            actions_api "artifacts/$id/zip" --output "$2.zip" && unzip -q -o "$2.zip" -d "$2" || return
        elif actions_api "artifacts/$id" --request DELETE 2>/dev/null; then
            stored_bytes=$((stored_bytes - size))
        fi
    done <<<"$copies"
}
