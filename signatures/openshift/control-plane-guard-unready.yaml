# yaml-language-server: $schema=../../docs/schemas/signature.json
id: control-plane-guard-unready
title: A guard pod was not ready while its control-plane pod restarted
kind: noise
description: >-
  The guards of the API server, controller manager and scheduler probe those pods. Every new revision restarts
  them, so each install and upgrade has these events.
workaround: It is trouble if it goes on after the rollout, or on two nodes at once. Then read the guarded pod's log.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'pod[/:]\S*kube-(?:apiserver|controller-manager|scheduler)-guard-.*Readiness probe error'
      - object: Event
        fields:
          involvedObject.name: {regex: 'kube-(?:apiserver|controller-manager|scheduler)-guard-'}
          message: {regex: '^Readiness probe error'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      pod/kube-apiserver-guard-cp-0 reason/ProbeError Readiness probe error: HTTP probe failed with statuscode: 500
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: ProbeError
        involvedObject: {kind: Pod, name: kube-apiserver-guard-cp-0, namespace: openshift-kube-apiserver}
        message: 'Readiness probe error: HTTP
          probe failed with statuscode: 500'
  - name: the API server itself
    expect: no-match
    origin: built
    log: |
      pod/kube-apiserver-cp-0 reason/ProbeError Readiness probe error: HTTP probe failed with statuscode: 500
