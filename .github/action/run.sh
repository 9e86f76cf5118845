#!/usr/bin/env bash
# The steps of action.yml: locate, build and scan. Inputs arrive as INPUT_* variables.
# It must also run in macOS's bash 3.2.
set -euo pipefail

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

# A ref such as `main` moves, so a build is known by what goes into it.
source_hash() {
    cd "$GITHUB_ACTION_PATH"
    local files
    files=$(find Cargo.toml Cargo.lock askama.toml build.rs index signatures src templates -type f |
        LC_ALL=C sort)
    { echo "$files" && git hash-object --no-filters --stdin-paths <<<"$files"; } | git hash-object --stdin
}

locate() {
    local binary hash
    if binary=$(command -v -- "${INPUT_BINARY:-bugsig}"); then
        output binary "$binary"
    elif [ -n "${INPUT_BINARY:-}" ]; then
        fail "the input \`binary\` does not name a program"
    else
        hash=$(source_hash)
        output binary "$RUNNER_TEMP/bugsig/bin/bugsig"
        # The image decides which C library the binary needs.
        output cache-key "bugsig-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$hash"
    fi
}

build() {
    command -v cargo >/dev/null || fail "building bugsig needs Rust; install it, or set the input \`binary\`"
    # Away from the workspace, whose rust-toolchain.toml is not meant for this build.
    cd "$GITHUB_ACTION_PATH"
    cargo install --locked --force --path . --root "$RUNNER_TEMP/bugsig" \
        --target-dir "$RUNNER_TEMP/bugsig/target"
}

scan() {
    command -v jq >/dev/null || fail 'this action needs jq'
    [[ ${INPUT_PATH:-} = *[![:space:]]* ]] || fail "the input \`path\` is empty"
    local folder status=0 name
    folder=$(mktemp -d "$RUNNER_TEMP/bugsig-report.XXXXXX")
    arguments=(--format=github "--output=json=$folder/report.json" "--output=markdown=$folder/report.md")
    add_lines --signatures= "${INPUT_SIGNATURES:-}"
    add_lines --fact= "${INPUT_FACTS:-}"
    add_lines --fail-on= "$(tr , '\n' <<<"${INPUT_FAIL_ON:-}")"

    if is_true comment "${INPUT_COMMENT:-}"; then
        if [ -n "${PULL_REQUEST:-}" ]; then
            arguments+=("--comment=$GITHUB_REPOSITORY#$PULL_REQUEST" "--comment-name=${INPUT_COMMENT_NAME:-}")
            if is_true label "${INPUT_LABEL:-}"; then arguments+=(--label); fi
            export GITHUB_TOKEN=${INPUT_TOKEN:-}
        else
            echo 'No comment is posted, because this event has no pull request.'
        fi
    elif is_true label "${INPUT_LABEL:-}"; then
        fail "the input \`label\` needs \`comment: true\`"
    fi

    arguments+=(--)
    add_lines '' "$INPUT_PATH"
    "$INPUT_BINARY" scan "${arguments[@]}" || status=$?

    # There is a report also when `fail-on` held, or the comment was refused.
    if [ -s "$folder/report.json" ]; then
        output verdict "$(jq --raw-output .verdict "$folder/report.json")"
        for name in labels retry; do
            output "$name" "$(jq --compact-output ".$name" "$folder/report.json")"
        done
        output report "$folder/report.json"
        cat "$folder/report.md" >>"$GITHUB_STEP_SUMMARY"
    fi
    return "$status"
}

case ${1:-} in
    locate) locate ;;
    build) build ;;
    scan) scan ;;
    *) fail 'usage: run.sh locate|build|scan' ;;
esac
