# yaml-language-server: $schema=../../docs/schemas/signature.json
id: http-probe-timed-out
title: A pod did not answer an HTTP probe in time
kind: symptom
labels: kubernetes
description: >-
  The pod was too busy or could not be reached. Failed liveness probes restart it, and failed readiness probes
  take it out of its Service.
workaround: >-
  If several pods on one node show it together, check that node's CPU and network. Otherwise raise the probe's
  timeoutSeconds.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'ness probe (?:error|failed): .*Timeout exceeded while awaiting headers'
      - object: Event
        fields:
          message: {regex: 'ness probe (?:error|failed): .*Timeout exceeded while awaiting headers'}
examples:
  - name: a liveness probe
    expect: match
    origin: real
    log: |
      Liveness probe error: Get "https://10.128.0.21:8443/healthz": net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: Unhealthy
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: 'Readiness probe failed: Get "http://10.128.0.9:8080/": context
          deadline exceeded (Client.Timeout exceeded while awaiting headers)'
  - name: a request that is no probe
    expect: no-match
    origin: built
    log: |
      Get "https://example.com/": context deadline exceeded (Client.Timeout exceeded while awaiting headers)
