# yaml-language-server: $schema=../../docs/schemas/signature.json
id: probe-of-stopping-container
title: A readiness probe ran in a container that was stopping
kind: noise
description: >-
  The kubelet keeps probing during a pod's grace period, and CRI-O starts no command in a stopping container.
  Prometheus stops slowly, so it shows many.
workaround: None is needed. Hundreds for one pod mean that it hangs while it shuts down.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'Readiness probe errored.*exec PID: container is stopping'
      - object: Event
        fields:
          message: {regex: 'Readiness probe errored.*exec PID: container is stopping'}
examples:
  - name: Prometheus during an upgrade
    expect: match
    origin: real
    log: |
      Readiness probe errored: rpc error: code = Unknown desc = command error: cannot register an exec PID: container is stopping, stdout: , stderr: , exit code -1
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: Unhealthy
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: 'Readiness probe errored: rpc error: code = Unknown desc = command
          error: cannot register an exec PID: container is stopping'
  - name: the runtime does not answer
    expect: no-match
    origin: built
    log: |
      Readiness probe errored: rpc error: code = DeadlineExceeded desc = context deadline exceeded
