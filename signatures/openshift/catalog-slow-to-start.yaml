# yaml-language-server: $schema=../../docs/schemas/signature.json
id: catalog-slow-to-start
title: An operator catalog's pod failed its startup probe
kind: symptom
labels: openshift
description: >-
  A catalog loads its whole index before it answers, so a few failures are normal. If it takes too long, the pod
  restarts and no operator can be installed from it.
workaround: If the pod never gets ready, check its log and its node's CPU and disk.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'openshift-marketplace .*pod[/:]\S+-operators-.*Startup probe failed'
      - object: Event
        fields:
          involvedObject.namespace: {regex: '^openshift-marketplace$'}
          involvedObject.name: {regex: '-operators-'}
          message: {regex: '^Startup probe failed'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      ns/openshift-marketplace pod/redhat-operators-x7k2p reason/Unhealthy Startup probe failed: timeout
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: Unhealthy
        involvedObject: {kind: Pod, name: redhat-operators-x7k2p, namespace: openshift-marketplace}
        message: 'Startup probe failed: timeout: failed to
          connect service ":50051" within 1s'
  - name: another pod
    expect: no-match
    origin: built
    log: |
      ns/shop pod/cart-0 reason/Unhealthy Startup probe failed: timeout
