# yaml-language-server: $schema=../../docs/schemas/signature.json
id: pod-network-not-ready
title: A pod waited because its node had no network plugin yet
kind: symptom
labels: [kubernetes, network]
description: >-
  The node has no CNI configuration until the network plugin's pod writes one. Every new or rebooted node shows
  this for a moment.
workaround: If the node stays NotReady, read the log of the network plugin's pod on it.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - text: 'network is not ready: container runtime network not ready'
      - object: Event
        fields:
          message: {regex: 'network is not ready: container runtime network not ready'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      reason/NetworkNotReady network is not ready: container runtime network not ready: NetworkReady=false
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: NetworkNotReady
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: 'network is not ready: container runtime
          network not ready: NetworkReady=false'
  - name: the node is ready
    expect: no-match
    origin: built
    log: |
      reason/NodeReady Node worker-1 status is now: NodeReady
