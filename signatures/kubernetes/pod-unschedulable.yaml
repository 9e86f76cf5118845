# yaml-language-server: $schema=../../docs/schemas/signature.json
id: pod-unschedulable
title: The scheduler found no node for a pod
kind: symptom
labels: kubernetes
description: >-
  Every node was ruled out, and the message counts the reasons. It is normal while nodes join or are drained.
workaround: >-
  If the pod stays pending, compare its requests, selectors and tolerations with the reasons in the message.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: '\b0/\d+ nodes are available: '
      - object: Event
        fields:
          message: {regex: '\b0/\d+ nodes are available: '}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      pod/cart-0 reason/FailedScheduling 0/6 nodes are available: 3 Insufficient cpu, 3 node(s) were unschedulable.
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: FailedScheduling
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: '0/3 nodes are
          available: 3 Insufficient
          cpu.'
  - name: a script's progress
    expect: no-match
    origin: built
    log: |
      10/10 nodes are available: starting the tests
