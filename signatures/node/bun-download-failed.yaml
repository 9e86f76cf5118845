# yaml-language-server: $schema=../../docs/schemas/signature.json
id: bun-download-failed
title: Bun could not download a package, or got only part of it
kind: cause
labels: [node, network]
retry: true
description: >-
  The connection to the registry closed or timed out, or the registry answered with 429 or a server error. Some
  versions of Bun report a download that was cut short as a tarball that they cannot extract. A failed integrity
  check does not count, since a wrong lockfile gives the same message.
workaround: Run the job again. Update Bun, and cache ~/.bun/install/cache between jobs.
references:
  - https://github.com/oven-sh/bun/pull/40063
  - https://github.com/oven-sh/bun/issues/34821
  - https://github.com/oven-sh/bun/pull/34103
  - https://github.com/oven-sh/bun/issues/2766
  - https://github.com/oven-sh/bun/issues/15384
explains:
  - '^(?:[\d.]+ )?error: \S+@(?:[\^~]?\d|latest|https://)\S* failed to resolve$'
  - '^(?:[\d.]+ )?error: Fail extracting tarball from [@\w][\w./-]*$'
retold_as:
  - '^Resolved, downloaded and extracted \[\d+\]$|^Failed to install \d+ packages?$'
match:
  - any:
      - message: 'error: Fail extracting tarball for "[@\w][\w./-]*"'
      - message: 'error: (?:ConnectionClosed|Timeout|ECONNRESET) downloading (?:tarball|package manifest) '
      - message: 'error: GET https://[a-z][\w-]*\.\S+ - (?:429|50[0234]|52[0-4])\s*$'
examples:
  - name: a large tarball is cut short
    expect: match
    origin: real
    log: |
      error: Fail extracting tarball for "meter"
  - name: the connection closes
    expect: match
    origin: real
    log: |
      error: ConnectionClosed downloading tarball meter@1.0.0
  - name: a server error
    expect: match
    origin: built
    log: |
      error: GET https://registry.example.com/meter/-/meter-1.0.0.tgz - 503
  - name: a wrong hash, a file that is no archive, a missing file and a retry notice
    expect: no-match
    origin: built
    log: |
      error: Integrity check failed for tarball: meter
      error: IntegrityCheckFailed extracting tarball from meter
      error: ZlibError decompressing "meter" to ".dff67fb7-00000001.meter"
      error: GET https://registry.example.com/meter/-/meter-1.0.0.tgz - 404
      error: Fail extracting tarball for "./vendor/meter.tgz"
      error: GET https://localhost:4873/meter - 500
      warn: ConnectionClosed downloading tarball meter@1.0.0. Retrying 1/5...
