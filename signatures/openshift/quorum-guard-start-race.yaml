# yaml-language-server: $schema=../../docs/schemas/signature.json
id: quorum-guard-start-race
title: A quorum guard started before etcd and failed its first probes
kind: noise
bugs: rhbz#1829923
labels: etcd
description: >-
  During an install the etcd-quorum-guard pods are scheduled before etcd runs on their nodes, so their
  readiness probes fail with an empty message until it does. Events aggregate, so only the first sighting
  counts: it must come before etcd first started on that node, and before bootstrap finished. A guard that
  first fails later than that is real trouble, and does not match.
workaround: None is needed. Look elsewhere for the reason of a failure.
references: https://bugzilla.redhat.com/show_bug.cgi?id=1829923
match:
  - name: guard
    object: Event
    fields:
      reason: Unhealthy
      involvedObject.name: {regex: '^etcd-quorum-guard-'}
      message: {regex: '^Readiness probe failed:\s*$'}
  - object: Event
    fields: {message: Started container etcd}
    same: node
    after: guard
  - not:
      object: Event
      fields: {message: Started container etcd}
      same: node
      before: guard
  - object: Event
    fields: {metadata.name: bootstrap-finished, metadata.namespace: kube-system}
    after: guard
examples:
  - name: the guard fails a minute before etcd starts
    expect: match
    origin: built
    files:
      guard.yaml: &guard |
        kind: Event
        reason: Unhealthy
        message: 'Readiness probe failed: '
        involvedObject: {kind: Pod, name: etcd-quorum-guard-6b8f9c7d5-q4w7z, namespace: openshift-etcd}
        source: {host: master-0}
        firstTimestamp: 2021-03-02T10:01:00Z
        lastTimestamp: 2021-03-02T10:20:00Z
      etcd.yaml: &etcd |
        {kind: Event, message: Started container etcd, source: {host: master-0}, firstTimestamp: 2021-03-02T10:02:00Z}
      bootstrap.yaml: &bootstrap |
        {kind: Event, metadata: {name: bootstrap-finished, namespace: kube-system}, firstTimestamp: 2021-03-02T10:05:00Z}
  - name: etcd had started on that node before
    expect: no-match
    origin: built
    files:
      guard.yaml: *guard
      etcd.yaml: *etcd
      bootstrap.yaml: *bootstrap
      earlier.yaml: |
        {kind: Event, message: Started container etcd, source: {host: master-0}, firstTimestamp: 2021-03-02T10:00:00Z}
  - name: only etcdctl had started before
    expect: match
    origin: built
    files:
      guard.yaml: *guard
      etcd.yaml: *etcd
      bootstrap.yaml: *bootstrap
      earlier.yaml: |
        {kind: Event, message: Started container etcdctl, source: {host: master-0}, firstTimestamp: 2021-03-02T10:00:00Z}
  - name: the guard first fails after bootstrap
    expect: no-match
    origin: built
    files:
      guard.yaml: *guard
      etcd.yaml: *etcd
      bootstrap.yaml: |
        {kind: Event, metadata: {name: bootstrap-finished, namespace: kube-system}, firstTimestamp: 2021-03-02T09:55:00Z}
