# yaml-language-server: $schema=../../docs/schemas/signature.json
id: operand-versions-mixed
title: An operator saw two versions of its pods during an upgrade
kind: noise
description: >-
  Control-plane pods are replaced one node at a time, so old and new versions run side by side for a while.
workaround: >-
  It is trouble outside an upgrade, or if it does not stop. Then find the node that is still on the old revision.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - text: 'multiple versions found, probably in transition'
      - object: Event
        fields:
          message: {regex: 'multiple versions found, probably in transition'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      deployment/etcd-operator reason/MultipleVersions multiple versions found, probably in transition: 4.15.2,4.16.0
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: MultipleVersions
        involvedObject: {kind: Deployment, name: etcd-operator, namespace: openshift-etcd-operator}
        message: 'multiple versions found,
          probably in transition: 4.15.2,4.16.0'
  - name: a package manager's complaint
    expect: no-match
    origin: built
    log: |
      error: multiple versions found for package cart
