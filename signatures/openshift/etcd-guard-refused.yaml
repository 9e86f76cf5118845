# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-guard-refused
title: An etcd guard found its member's port closed during a restart
kind: noise
description: Each new etcd revision restarts the members one by one, and a member's guard cannot connect meanwhile.
workaround: Expect about a minute of these for each revision. If there are more, read etcd's log on that node.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'pod[/:]etcd-guard-.*Readiness probe error: .*connection refused'
      - object: Event
        fields:
          involvedObject.name: {regex: '^etcd-guard-'}
          message: {regex: '^Readiness probe error: .*connection refused'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      pod/etcd-guard-cp-0 reason/ProbeError Readiness probe error: dial tcp 10.0.0.5:9980: connect: connection refused
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: ProbeError
        involvedObject: {kind: Pod, name: etcd-guard-cp-0, namespace: openshift-etcd}
        message: 'Readiness probe error: dial tcp
          10.0.0.5:9980: connect: connection refused'
  - name: the test monitor's newer format
    expect: match
    origin: built
    log: |
      pod:etcd-guard-cp-0]}" message="{ProbeError  Readiness probe error: dial tcp: connect: connection refused
  - name: a member that is slow
    expect: no-match
    origin: built
    log: |
      pod/etcd-guard-cp-0 reason/ProbeError Readiness probe error: context deadline exceeded
