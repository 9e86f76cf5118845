# yaml-language-server: $schema=../../docs/schemas/signature.json
id: container-oom-killed
title: A container was killed for lack of memory
kind: symptom
labels: [kubernetes, memory]
priority: 10
allow:
  too-generic: OOMKilled is short, but here it must fill the status column of a pod listing.
description: >-
  A container's status gives OOMKilled as the reason that it ended. Kubernetes usually restarts it, and some
  tests provoke this on purpose.
workaround: >-
  If the container belongs to what failed, compare its memory use with its limit. Raise the limit or find
  the leak.
references:
  - https://github.com/hmcts/cnp-flux-config/pull/28772
  - https://github.com/flyteorg/flyteplugins/pull/50
match:
  - any:
      - regex: '[Rr]eason\\*"?: *\\*"?OOMKilled\b'
      - regex: '\d+/\d+ +(?:Init:)?OOMKilled +\d'
examples:
  - name: kubectl describe
    expect: match
    origin: real
    log: |
      Last State:     Terminated
        Reason:       OOMKilled
  - name: kubectl get pods
    expect: match
    origin: built
    log: |
      web-74464f6b98-2kj6g      0/1     OOMKilled   4 (57s ago)   2m40s
  - name: docker inspect of a healthy container, and an alert's query
    expect: no-match
    origin: built
    log: |
      kube_pod_container_status_last_terminated_reason{reason="OOMKilled"} > 0
      "OOMKilled": false,
