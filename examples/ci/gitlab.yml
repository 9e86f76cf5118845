# Add to .gitlab-ci.yml, and set the masked CI/CD variable GITLAB_TOKEN. Keep the job's name.
bugsig:
  stage: .post
  image: rust:1.95 # where there is a release to download, any image with curl and glibc will do
  inherit: {default: [tags]}
  dependencies: []
  rules: [when: always]
  allow_failure: true
  variables:
    GIT_STRATEGY: none
    BUGSIG_DB: .bugsig
    BUGSIG_REPOSITORY: https://github.com/OWNER/bugsig
    BUGSIG_VERSION: 0.3.0
  cache: {key: bugsig, paths: [.bugsig, .bugsig-tools], when: always}
  script: |
    name=bugsig-v$BUGSIG_VERSION-$(uname -m)-unknown-linux-gnu
    release=$BUGSIG_REPOSITORY/releases/download/v$BUGSIG_VERSION
    tools=$PWD/.bugsig-tools/$name
    if [ ! -x "$tools/bin/bugsig" ]; then
      mkdir -p "$tools/bin"
      status=$(curl -sSL --retry 3 -o "$tools/$name.tar.gz" -w '%{http_code}' "$release/$name.tar.gz")
      if [ "$status" = 404 ]; then # there is no such release
        cargo install --locked --git "$BUGSIG_REPOSITORY" --root "$tools" bugsig
      else
        curl -fsSL --retry 3 "$release/SHA256SUMS" | grep " $name.tar.gz" | (cd "$tools" && sha256sum -c -) || exit 1
        tar -xzf "$tools/$name.tar.gz" -C "$tools/bin" --strip-components 1 "$name/bugsig"
      fi
    fi
    PATH=$tools/bin:$PATH
    bugsig history prune --db .bugsig --older-than 30d >/dev/null || true
    bugsig scan "$CI_PIPELINE_URL" --record --backfill 5 --comment auto --rerun
