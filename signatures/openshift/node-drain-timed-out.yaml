# yaml-language-server: $schema=../../docs/schemas/signature.json
id: node-drain-timed-out
title: The machine-config operator could not drain a node for an hour
kind: symptom
labels: upgrade
description: Some pod would not leave, so the node cannot reboot and its pool's update waits.
workaround: The machine-config controller's log names the pod. Check its disruption budget, finalizers and volumes.
references:
  - https://github.com/openshift/runbooks/blob/62f13712e7ac47d09f961ef9ce64e56d5480b014/alerts/machine-config-operator/MachineConfigControllerDrainError.md
match:
  - any:
      - regex: 'node \S+: drain exceeded timeout: '
      - regex: 'failed to drain node: \S+ after \d+ hour'
examples:
  - name: the controller gives up
    expect: match
    origin: built
    log: |
      E0302 10:00:00.000000 1 drain_controller.go:352] node worker-1: drain exceeded timeout: 1h0m0s.
  - name: the node's reason
    expect: match
    origin: built
    log: |
      Degraded Reason: failed to drain node: worker-1 after 1 hour. Please see machine-config-controller logs
  - name: one attempt fails
    expect: no-match
    origin: built
    log: |
      I0302 10:00:00.000000 1 drain_controller.go:173] node worker-1: Drain failed. Waiting 1 minute then retrying.
