# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubelet-health-check-failed
title: The machine-config daemon's checks of the kubelet failed several times
kind: symptom
labels: openshift
description: >-
  The kubelet's local health port gave no good answer several times in a row. One miss, as in a restart, does not
  count.
workaround: Read the kubelet's journal on that node, and check that localhost resolves there.
references:
  - https://github.com/openshift/runbooks/blob/502f243426328dc56af6cc71fe6661367f1f84e6/alerts/machine-config-operator/KubeletHealthState.md
match:
  - text: 'kubelet health failure threshold reached'
examples:
  - name: the limit is reached
    expect: match
    origin: real
    log: |
      W0917 11:21:46.204070 1688435 daemon.go:596] Got an error from auxiliary tools: kubelet health failure threshold reached
  - name: one miss
    expect: no-match
    origin: built
    log: |
      W0302 10:00:00.000000 1 daemon.go:662] Failed kubelet health check: connection refused
