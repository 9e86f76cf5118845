# yaml-language-server: $schema=../../docs/schemas/signature.json
id: container-crash-loop
title: A container kept exiting, and the kubelet delayed its restart
kind: symptom
labels: kubernetes
description: >-
  The container ended several times in a row. Many do so until something that they need is up, and some tests
  provoke it.
workaround: Read the last attempt's output with `kubectl logs --previous`.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - text: 'Back-off restarting failed container'
      - object: Event
        fields:
          message: {regex: 'Back-off restarting failed container'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      pod/cart-0 reason/BackOff Back-off restarting failed container cart in pod cart-0_shop
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: BackOff
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: 'Back-off restarting
          failed container'
  - name: a container that only starts
    expect: no-match
    origin: built
    log: |
      pod/cart-0 reason/Started Started container cart
