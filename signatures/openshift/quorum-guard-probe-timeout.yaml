# yaml-language-server: $schema=../../docs/schemas/signature.json
id: quorum-guard-probe-timeout
title: The quorum guard's readiness probe timed out
kind: symptom
bugs: rhbz#1829923
labels: etcd
fixed_in: 4.6.0
description: >-
  The probe was allowed one second, while the curl inside it could take two. So one slow answer from a
  healthy etcd member marked the guard as not ready.
workaround: >-
  Upgrade to 4.6, whose probe waits three seconds. If it goes on there, see cvo-upgrade-not-applied, and
  check etcd's disk latency.
references: https://github.com/openshift/machine-config-operator/pull/1818
match:
  - object: Event
    fields:
      reason: Unhealthy
      involvedObject.name: {regex: '^etcd-quorum-guard-'}
      message: {regex: '^Readiness probe failed: command timed out'}
examples:
  - name: an event pasted in a report
    expect: match
    origin: built
    log: |
      We keep seeing this one:
      {"kind": "Event", "reason": "Unhealthy", "message": "Readiness probe failed: command timed out",
       "involvedObject": {"kind": "Pod", "name": "etcd-quorum-guard-6b8f9c7d5-q4w7z"}}
  - name: the start race has an empty message
    expect: no-match
    origin: built
    log: |
      {"kind": "Event", "reason": "Unhealthy", "message": "Readiness probe failed: ",
       "involvedObject": {"kind": "Pod", "name": "etcd-quorum-guard-6b8f9c7d5-q4w7z"}}
  - name: another pod's probe
    expect: no-match
    origin: built
    log: |
      {"kind": "Event", "reason": "Unhealthy", "message": "Readiness probe failed: command timed out",
       "involvedObject": {"kind": "Pod", "name": "prometheus-k8s-0"}}
