# yaml-language-server: $schema=../../docs/schemas/signature.json
id: action-retired
title: An action uses a GitHub service that has been shut down
kind: cause
labels: [actions, retired]
description: >-
  GitHub fails jobs that use retired versions of its artifact and cache actions, or that call the first cache
  service. The workflow itself need not have changed.
workaround: >-
  Move the action that the message names to its current major version. For a Docker build cache, update Buildx
  and BuildKit.
references:
  - https://github.com/actions/toolkit/issues/1952
  - https://github.com/GIScience/openrouteservice/issues/2032
  - https://github.com/diplodoc-platform/transform/pull/699
  - https://github.com/docker/build-push-action/issues/1345
  - https://github.com/moby/buildkit/issues/6074
match:
  - any:
      - message: '(?:Error: +)?This request has been automatically failed because it uses a deprecated version of'
      - message: '(?:(?:docker: )?Error response from daemon|ERROR|Error:|##\[error\]|(?:target \S+ )?failed to solve|buildx failed with|error building image).*This legacy service is shutting down'
      # The first cache service now answers every request so, although the words suggest an outage.
      - message: '(?:(?:Error: +)?buildx (?:bake )?failed with: )?(?:(?:ERROR|[Ee]rror): +)?(?:failed to build: )?(?:target \S+ )?failed to solve: (?:.*: )?failed to parse error response 400: <h2>Our services aren''t available right now'
      - message: '(?:##\[error\]|Error: +)Cache service responded with 422'
examples:
  - name: an old artifact action
    expect: match
    origin: built
    log: |
      ##[error]This request has been automatically failed because it uses a deprecated version of `actions/upload-artifact: v3`.
  - name: an old Buildx
    expect: match
    origin: built
    log: |
      ERROR: failed to solve: This legacy service is shutting down, effective April 15, 2025.
  - name: a cache step warns and goes on
    expect: no-match
    origin: built
    log: |
      ##[warning]Failed to restore: Cache service responded with 422
  - name: an old Buildx, after the service closed
    expect: match
    origin: built
    log: |
      ERROR: failed to solve: failed to parse error response 400: <h2>Our services aren't available right now</h2>
