# yaml-language-server: $schema=../../docs/schemas/signature.json
id: registry-unavailable
title: A container registry answered with a server error or timed out
kind: cause
labels: [registry, network]
retry: true
description: >-
  A pull or push ended with an HTTP 5xx status, or its connection to the registry timed out, was reset or
  found no route.
workaround: >-
  Check the registry's status page and run the job again. A mirror or pull-through cache rides out short
  outages.
references:
  - https://github.com/docker/cli/issues/1143
  - https://github.com/hashicorp/terraform-mcp-server/issues/202
  - https://github.com/conbench/conbench/issues/1420
  - https://github.com/ahenrij/efficient-detection-intermittent-job-failures
  - https://github.com/oppia/oppia/issues/21199
  - https://github.com/docker/build-push-action/issues/334
  - https://github.com/podman-container-tools/podman/issues/17802
  - https://github.com/podman-container-tools/podman/issues/17193
  - https://github.com/kata-containers/tests/issues/4041
  - https://github.com/moby/buildkit/issues/2568
retold_as:
  - '^See ''docker run --help''\.'
match:
  - name: error
    any:
      - message: '(?:(?:docker: |ctr: |[Ee]rror[: ]|ERROR|FATA|##\[error\]|(?:target \S+ )?failed to |buildx ).*)?(?:received unexpected HTTP status:|invalid status code from registry) 5\d\d'
      - message: '(?:docker: |ctr: |[Ee]rror[: ]|ERROR|FATA|##\[error\]|(?:target \S+ )?failed to |buildx ).*unexpected status.*(?:/v2/\S+|/token\S*|status): 5\d\d '
      - message: '(?:docker: |ctr: |[Ee]rror[: ]|ERROR|FATA|##\[error\]|(?:target \S+ )?failed to |buildx ).*(?:Get|Head|Post|Put|Patch) "?https://\S+(?:/v2/|/token\?|(?:\.io|/oauth2)/token"|/blobs/).*(?:TLS handshake timeout|Client\.Timeout|i/o timeout|connection (?:reset by peer|timed out)|network is unreachable|server misbehaving|unexpected EOF|: EOF|stream error: |context deadline exceeded|request canceled)'
      - message: '(?:docker: |ctr: |[Ee]rror[: ]|ERROR|FATA|##\[error\]|(?:target \S+ )?failed to |buildx ).*(?:reading blob sha256|writing blob: |pulling image configuration|failed to copy: httpRead|failed to copy: read tcp).*(?:TLS handshake timeout|Client\.Timeout|i/o timeout|connection (?:reset by peer|timed out)|network is unreachable|server misbehaving|unexpected EOF|: EOF|stream error: )'
      - message: '(?:[Ee]rror[: ]|ERROR|##\[error\]|(?:target \S+ )?failed to solve|buildx ).*failed to compute cache key: (?:short read: expected \d+ bytes but got \d+|failed to read expected number of bytes): unexpected EOF'
  - not:
      regex: 'Docker pull failed with exit code \d+, back off'
      after: error
      within: 2 lines
  # A build goes on without its cache, and a registry on the runner is the job's own.
  - not: {regex: 'failed to configure registry cache importer|https://(?:localhost|127\.0\.0\.1)\S*/v2/', same: [file, line]}
examples:
  - name: docker pull
    expect: match
    origin: real
    log: |
      Error response from daemon: received unexpected HTTP status: 503 Service Unavailable
  - name: a timeout
    expect: match
    origin: built
    log: |
      docker: Error response from daemon: Get "https://registry.example.com/v2/": net/http: TLS handshake timeout.
  - name: kaniko finds no route
    expect: match
    origin: built
    log: |
      error building image: Get "https://registry.example.com/v2/": dial tcp [2001:db8::1]:443: connect: network is unreachable
  - name: the token service
    expect: match
    origin: built
    log: |
      failed to solve: python:3.12: failed to authorize: failed to fetch oauth token: unexpected status from POST request to https://auth.example.com/token: 502 Bad Gateway
  - name: Podman loses a layer
    expect: match
    origin: built
    log: |
      Error: copying system image from manifest list: writing blob: storing blob to file "/var/tmp/storage1/1": happened during read: unexpected EOF
  - name: a retry notice, an optional build cache and a refused login
    expect: no-match
    origin: built
    log: |
      #4 ERROR: failed to configure registry cache importer: unexpected status code https://registry.example.com/v2/app/manifests/cache: 503 Service Unavailable
      level=warning msg="Failed, retrying in 1s ... (1/3). Error: received unexpected HTTP status: 503 Service Unavailable"
      ERROR: failed to solve: unexpected status from HEAD request to https://registry.example.com/v2/app/manifests/1: 401 Unauthorized
  - name: the GitHub runner pulls again
    expect: no-match
    origin: built
    log: |
      Error response from daemon: received unexpected HTTP status: 502 Bad Gateway
      ##[warning]Docker pull failed with exit code 1, back off 3.5 seconds before retry.
  - name: a kubelet asks its own API server for a token
    expect: no-match
    origin: built
    log: |
      Error preparing data for projected volume access for pod shop/cart-0: failed to fetch token: Post "https://api.example.com:6443/api/v1/namespaces/shop/serviceaccounts/cart/token": EOF
  - name: BuildKit gets half a layer
    expect: match
    origin: built
    log: |
      ERROR: failed to build: failed to solve: failed to compute cache key: short read: expected 5000000 bytes but got 2500000: unexpected EOF
