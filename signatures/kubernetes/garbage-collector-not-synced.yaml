# yaml-language-server: $schema=../../docs/schemas/signature.json
id: garbage-collector-not-synced
title: The garbage collector could not list every kind of object
kind: symptom
labels: kubernetes
description: >-
  Until it can, deleting an owner leaves its dependents behind. A broken conversion webhook or an API that is down
  has this effect.
workaround: >-
  If it repeats, find the resource in the controller manager's log. Repair its webhook or API, or remove its CRD.
references:
  - https://github.com/openshift/runbooks/blob/f55d3cc2bf0f2b291d8e45b15e53c5e2dd54c601/alerts/cluster-kube-controller-manager-operator/GarbageCollectorSyncFailed.md
match:
  - text: 'timed out waiting for dependency graph builder sync'
examples:
  - name: a late attempt
    expect: match
    origin: real
    log: |
      garbagecollector.go:245] timed out waiting for dependency graph builder sync during GC sync (attempt 26)
  - name: the caches are synced
    expect: no-match
    origin: built
    log: |
      shared_informer.go:262] Caches are synced for garbage collector
