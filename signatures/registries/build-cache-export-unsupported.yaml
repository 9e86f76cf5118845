# yaml-language-server: $schema=../../docs/schemas/signature.json
id: build-cache-export-unsupported
title: Docker's default builder cannot export a build cache
kind: cause
labels: docker
description: >-
  The build has `--cache-to`, but runs on the `docker` driver with the classic image store, which can only write
  an inline cache.
workaround: >-
  Make a builder first, with `docker/setup-buildx-action` or `docker buildx create --use`. Or turn on the
  containerd image store.
references:
  - https://github.com/docker/buildx/issues/701
  - https://github.com/flanksource/config-db/pull/1751
  - https://github.com/docker/compose/issues/9832
explains:
  - 'Learn more at https://docs\.docker\.com/go/build-cache-backends/$'
retold_as:
  - '^Switch to a different driver, or turn on the containerd image store, and try again\.$'
match:
  - message: '(?:(?:Error: +)?buildx (?:bake )?failed with: )?(?:(?:ERROR|[Ee]rror): +)?(?:failed to build: )?(?:Cache export is not supported for the|cache export feature is currently not supported for) docker driver'
examples:
  - name: a current Buildx
    expect: match
    origin: real
    log: |
      ERROR: failed to build: Cache export is not supported for the docker driver.
  - name: an old Buildx
    expect: match
    origin: real
    log: |
      Error: buildx failed with: error: cache export feature is currently not supported for docker driver. Please switch to a different driver (eg. "docker buildx create --use")
  - name: another feature, and a commit's subject
    expect: no-match
    origin: built
    log: |
      ERROR: Multi-platform build is not supported for the docker driver.
      HEAD is now at 3f2a1bc Fix "Cache export is not supported for the docker driver"
