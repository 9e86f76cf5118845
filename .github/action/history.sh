# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # It shares variables with run.sh and artifacts.sh.
# The history that the action keeps in an artifact. All its copies together stay under `history-size`.

# The one that a triage reads, the one that it writes, and one from a triage beside it.
COPIES=3

open_history() {
    [[ ${INPUT_HISTORY_SIZE:=50} =~ ^[1-9][0-9]*$ ]] || fail "the input \`history-size\` must be a number of megabytes"
    export BUGSIG_DB=$1
    # A history that could not be fetched must not be replaced by a new one.
    if restore_artifact bugsig-history "$BUGSIG_DB"; then
        saves_history=true
    else
        echo 'The history could not be fetched, or too few requests are left. This run does without, and saves none.'
    fi
}

history_bytes() {
    find "$BUGSIG_DB" -type f -exec cat {} + | wc -c
}

# Takes the most bytes. The oldest runs lose their text first, and then go.
shrink_history() {
    local runs texts
    "$INPUT_BINARY" history prune --older-than 30d >/dev/null
    runs=$("$INPUT_BINARY" history list --limit 1 --format json | jq .total)
    texts=$runs
    while [ "$(history_bytes)" -gt "$1" ] && [ "$runs" -gt 0 ]; do
        if [ "$texts" -gt $((runs / 8)) ]; then
            texts=$((texts / 2))
            "$INPUT_BINARY" history prune --text --keep "$texts" >/dev/null
        else
            runs=$((runs * 3 / 4))
            "$INPUT_BINARY" history prune --keep "$runs" >/dev/null
        fi
    done
}

# Names the folder for the step that uploads it, if there is room.
save_history() {
    local most=$((INPUT_HISTORY_SIZE * 1000000))
    [ -n "$(find "$BUGSIG_DB" -type f)" ] || return 0
    shrink_history $((most / COPIES)) || true
    if [ $((stored_bytes + $(history_bytes))) -le "$most" ]; then
        output history "$BUGSIG_DB"
    else
        echo "::warning title=bugsig::The history was not saved, since its copies have reached history-size." \
            "Give this workflow the permission actions: write, so that it can delete the old ones."
    fi
}
