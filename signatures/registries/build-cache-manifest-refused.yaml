# yaml-language-server: $schema=../../docs/schemas/signature.json
id: build-cache-manifest-refused
title: A container registry refused the manifest of a build cache
kind: cause
labels: [docker, registry]
description: >-
  The cache's layers were uploaded, but the registry did not take its manifest. Some registries do not know the
  format in which BuildKit writes it.
workaround: Add `image-manifest=true,oci-mediatypes=true` to `cache-to`, or keep the cache somewhere else.
references:
  - https://github.com/docker/build-push-action/issues/858
  - https://github.com/moby/buildkit/issues/1865
  - https://github.com/moby/buildkit/issues/5487
match:
  - message: '(?:(?:Error: +)?buildx (?:bake )?failed with: )?(?:(?:ERROR|[Ee]rror): +)?(?:failed to build: )?(?:target \S+ )?failed to solve: (?:rpc error: code = Unknown desc = )?error writing manifest blob: failed commit on ref .*: (?:400 Bad Request|404 Not Found)'
examples:
  - name: an export
    expect: match
    origin: built
    log: |
      ERROR: failed to solve: error writing manifest blob: failed commit on ref "sha256:4687663f": unexpected status: 400 Bad Request
  - name: an export whose errors are ignored
    expect: no-match
    origin: built
    log: |
      #19 ERROR: error writing manifest blob: failed commit on ref "sha256:4687663f": unexpected status: 400 Bad Request
