# shellcheck shell=bash
# Finds the program: on the PATH, in the release of the action's version, or else in a build of its source.

release_target() {
    case $RUNNER_OS-$RUNNER_ARCH in
        Linux-X64) echo x86_64-unknown-linux-gnu ;;
        Linux-ARM64) echo aarch64-unknown-linux-gnu ;;
        macOS-X64) echo x86_64-apple-darwin ;;
        macOS-ARM64) echo aarch64-apple-darwin ;;
        Windows-X64) echo x86_64-pc-windows-msvc ;;
        *) echo none ;;
    esac
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -d ' ' -f 1
}

# Takes the path for the program. It returns 1 if there is no such release, and ends the step on any other trouble.
download_release() {
    local version release name archive=$RUNNER_TEMP/bugsig/release.tar.gz status wanted
    version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
    # `uses: ./` has no repository of its own.
    release=$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-$GITHUB_REPOSITORY}/releases/download/v$version
    name=bugsig-v$version-$(release_target)
    mkdir -p "${1%/*}"
    status=$(curl --silent --show-error --location --retry 3 --output "$archive" --write-out '%{http_code}' \
        "$release/$name.tar.gz") || fail "cannot download $release/$name.tar.gz"
    [ "$status" != 404 ] || return 1
    # Enterprise Server in private mode answers with its login page.
    if [ "$status" = 200 ] && head -c 100 "$archive" | grep -qi '<!doctype html'; then return 1; fi
    [ "$status" = 200 ] || fail "$release/$name.tar.gz answered with status $status"
    wanted=$(curl --fail --silent --show-error --location --retry 3 "$release/SHA256SUMS" |
        awk -v file="$name.tar.gz" '$2 == file { print $1 }')
    [ "$wanted" = "$(sha256 <"$archive")" ] || fail "$name.tar.gz does not have the checksum in SHA256SUMS, so it was not run"
    tar -xzOf - "$name/${1##*/}" <"$archive" >"$1" || fail "$name.tar.gz does not hold the program"
    chmod +x "$1"
}

# A ref such as `main` moves, so a build is known by what goes into it.
source_hash() {
    cd "$GITHUB_ACTION_PATH" || return
    local files
    files=$(find Cargo.toml Cargo.lock crates index signatures src -type f | LC_ALL=C sort)
    { echo "$files" && git hash-object --no-filters --stdin-paths <<<"$files"; } | git hash-object --stdin
}

locate() {
    local binary key
    if binary=$(command -v -- "${INPUT_BINARY:-bugsig}"); then
        output binary "$binary"
        return
    fi
    [ -z "${INPUT_BINARY:-}" ] || fail "the input \`binary\` does not name a program"
    binary=$RUNNER_TEMP/bugsig/bin/bugsig
    if [ "$RUNNER_OS" = Windows ]; then binary+=.exe; fi
    output binary "$binary"
    if download_release "$binary"; then return; fi
    echo 'There is no release of this version for this runner, so bugsig is built from its source.'
    # The image decides which C library the binary needs.
    key=bugsig-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$(source_hash)
    if is_workflow_run && restore_artifact "$key" "${binary%/*}" && [ -f "$binary" ]; then
        chmod +x "$binary"
    else
        output cache-key "$key"
    fi
}

build() {
    command -v cargo >/dev/null || fail "building bugsig needs Rust; install it, or set the input \`binary\`"
    # Away from the workspace, whose rust-toolchain.toml is not meant for this build.
    cd "$GITHUB_ACTION_PATH" || return
    cargo install --locked --force --path . --root "$RUNNER_TEMP/bugsig" \
        --target-dir "$RUNNER_TEMP/bugsig/target"
}
