# yaml-language-server: $schema=../../docs/schemas/signature.json
id: quorum-guard-blocks-drain
title: The quorum guard blocked the drain of a control-plane node
kind: symptom
bugs: rhbz#1883521
labels: etcd
description: >-
  The guard's disruption budget refuses an eviction while another etcd member is unhealthy. That is its
  job, and a healthy upgrade shows it briefly. If it lasts, the fault is on the node whose guard is not ready.
workaround: Do not force the drain. Find the guard pod that is not ready, and repair etcd on its node.
references: https://bugzilla.redhat.com/show_bug.cgi?id=1883521
match:
  - regex: 'error when evicting pods?[ /]\\*"etcd-quorum-guard-.*(?:disruption budget|global timeout reached)'
examples:
  - name: the budget refuses the eviction
    expect: match
    origin: real
    log: |
      error when evicting pod "etcd-quorum-guard-74dc799696-fmzxr" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
  - name: the drain times out, in later wording
    expect: match
    origin: built
    log: 'error when evicting pods/"etcd-quorum-guard-6b8f9c7d5-q4w7z" -n "openshift-etcd": global timeout reached: 1m30s'
  - name: another pod's budget
    expect: no-match
    origin: built
    log: |
      error when evicting pod "router-default-5c7d8f9b6-x7k2p" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
