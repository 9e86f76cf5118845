# yaml-language-server: $schema=../../docs/schemas/signature.json
id: build-cache-unavailable
title: Docker's remote build cache failed, or lost a layer
kind: cause
labels: [docker, network]
retry: true
description: >-
  The store behind `--cache-to` or `--cache-from` timed out, throttled the build, answered with a server error, or
  dropped a layer that its index still listed. An error that the build gets past does not count.
workaround: >-
  Run the job again. Add `ignore-error=true` to `cache-to`, and give each image its own `scope`. If a layer stays
  missing, delete the cache.
references:
  - https://github.com/moby/buildkit/issues/2332
  - https://github.com/moby/buildkit/issues/2426
  - https://github.com/moby/buildkit/issues/2492
  - https://github.com/moby/buildkit/issues/5784
  - https://github.com/docker/build-push-action/issues/558
  - https://github.com/docker/build-push-action/issues/632
  - https://github.com/docker/build-push-action/issues/975
  - https://github.com/docker/build-push-action/issues/1181
  - https://github.com/product-os/flowzone/pull/1523
  - https://github.com/moby/buildkit/blob/007f08ea494cd9784aca32a114dbcdf9d0851641/cache/remotecache/s3/s3.go
  - https://github.com/tonistiigi/go-actions-cache/blob/041a0b16a5229c5a208d49ae224438c6976ec514/cache.go
# The action repeats only the last line of a long answer, and the build's step prints the bare reason.
explains:
  - 'buildx (?:bake )?failed with: (?:-{40,}$|(?:</\w+>)*: invalid character ''<'' looking for beginning of value$)'
  - '^(?:#\d+ )?ERROR: (?:blob (?:sha256:\S+ )?not found|maximum timeout reached|Internal: not found)$'
retold_as:
  - '^(?:ERROR CODE: (?:BlobNotFound|ServerBusy|InternalError|OperationTimedOut)$|RESPONSE (?:404|429|50[0234]): |RequestId:[\da-f-]+$|Time:\S+</Message></Error>$)'
  - '^\W?<\?xml .*<Error><Code>(?:BlobNotFound|ServerBusy|InternalError|OperationTimedOut)</Code>'
match:
  - name: error
    any:
      - regex: 'failed to solve: (?:.*: )?blob (?:sha256:\S+ )?not found\s*$'
      - regex: 'failed to solve: (?:.*: )?maximum timeout reached'
      - regex: 'failed to solve: (?:error writing layer blob: not_found|Internal: not found)\s*$'
      - regex: 'failed to solve: (?:.*: )?GitHub Actions is temporarily unavailable'
      - regex: 'failed to solve: (?:.*: )?failed to parse error response (?:429|50[0234]): '
      - regex: 'failed to solve: (?:.*: )?invalid status response (?:404|416|429|50[0234]) .* for https://\S*(?:\.blob\.core\.windows\.net|actions\.githubusercontent\.com|/actions-cache/)'
      - regex: 'failed to solve: (?:.*: )?(?:GET|PUT) https://\S+/actions-cache/\S+\s*$'
      - regex: 'failed to solve: (?:.*: )?operation error S3: .*(?:StatusCode: (?:429|50[0234]),|api error RequestTimeout|i/o timeout|connection reset by peer|TLS handshake timeout)'
      - regex: 'failed to solve: .*error writing (?:layer|config|manifest) blob: (?:(?:.*: )?(?:429|50[0234]) [A-Z]|(?:unavailable|internal|deadline_exceeded)\s*$)'
      - regex: 'failed to solve: .*(?:error writing (?:layer|config|manifest) blob: |/_apis/artifactcache/|\.CacheService/|/actions-cache/).*(?:TLS handshake timeout|i/o timeout|connection (?:reset by peer|timed out)|use of closed network connection|read on closed response body|broken pipe|[: ]EOF\s*$|stream error: |context deadline exceeded)'
  # Only the line that ends the build counts, since a failed import is printed too and then ignored.
  - message: '(?:(?:Error: +)?buildx (?:bake )?failed with: )?(?:(?:ERROR|[Ee]rror): +)?(?:failed to build: )?(?:target \S+ )?failed to solve: '
    same: [file, line]
  - not: {regex: 'did not complete successfully|https?://(?:localhost|127\.0\.0\.1)[:/]', same: [file, line]}
  - not: {regex: 'RESPONSE 4(?:0[^4]|1\d): ', after: error, within: 3 lines}
examples:
  - name: a layer is gone
    expect: match
    origin: real
    log: |
      error: failed to solve: failed to compute cache key: blob not found
      Error: buildx failed with: error: failed to solve: failed to compute cache key: blob not found
  - name: throttled until the time is up
    expect: match
    origin: real
    log: |
      Error: buildx bake failed with: ERROR: failed to solve: maximum timeout reached
  - name: the store behind GitHub's cache
    expect: match
    origin: built
    log: |
      ERROR: failed to build: failed to solve: error writing layer blob: GET https://store.example.com/actions-cache/d00-7004
      --------------------------------------------------------------------------------
      RESPONSE 404: 404 The specified blob does not exist.
  - name: S3
    expect: match
    origin: built
    log: |
      ERROR: failed to solve: error writing layer blob: operation error S3: PutObject, exceeded maximum number of attempts, 3, https response error StatusCode: 503, RequestID: 7, api error SlowDown
  - name: a COPY of a missing file, after an import that failed
    expect: no-match
    origin: built
    log: |
      #5 ERROR: failed to parse error response 503: upstream connect error
      ERROR: failed to solve: failed to compute cache key: failed to calculate checksum of ref a1::b2: "/blob": not found
  - name: refusals
    expect: no-match
    origin: built
    log: |
      ERROR: failed to solve: failed to check file presence in cache: operation error S3: HeadObject, https response error StatusCode: 403, RequestID: 7, api error Forbidden
      ERROR: failed to solve: error writing layer blob: failed to reserve cache
      ERROR: failed to solve: failed to copy: GET https://store.example.com/actions-cache/d00-7004
      --------------------------------------------------------------------------------
      RESPONSE 403: 403 Server failed to authenticate the request.
  - name: a file that the Dockerfile adds is not there
    expect: no-match
    origin: built
    log: |
      ERROR: failed to solve: failed to load cache key: invalid status response 404 Not Found for https://example.com/tool-9.9.tar.gz
