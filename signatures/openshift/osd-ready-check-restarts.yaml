# yaml-language-server: $schema=../../docs/schemas/signature.json
id: osd-ready-check-restarts
title: A managed cluster's readiness job restarted while it waited
kind: noise
description: On OpenShift Dedicated, osd-cluster-ready exits with an error until the managed operators are up.
workaround: None is needed. If the job never completes, its log names the check that fails.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - text: 'Back-off restarting failed container osd-cluster-ready'
      - object: Event
        fields:
          message: {regex: 'Back-off restarting failed container osd-cluster-ready'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      reason/BackOff Back-off restarting failed container osd-cluster-ready in pod osd-cluster-ready-x7k2p
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: BackOff
        involvedObject: {kind: Pod, name: osd-cluster-ready-x7k2p, namespace: openshift-monitoring}
        message: 'Back-off restarting failed container
          osd-cluster-ready in pod osd-cluster-ready-x7k2p'
  - name: another container
    expect: no-match
    origin: built
    log: |
      reason/BackOff Back-off restarting failed container prometheus in pod prometheus-k8s-0
