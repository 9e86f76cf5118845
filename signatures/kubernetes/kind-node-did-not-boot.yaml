# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kind-node-did-not-boot
title: A kind node's container did not finish booting
kind: symptom
labels: kubernetes
description: systemd in the node exited or stayed silent, so kind gave up. This says where it stopped, and not why.
workaround: >-
  Create the cluster with --retain and read the node container's log. Check the host's inotify limits and cgroup
  setup.
references:
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
  - https://github.com/kubernetes-sigs/kind/issues/3423
  - https://github.com/kubernetes-sigs/kind/issues/2972
match:
  - text: 'failed to create cluster: could not find a log line that matches'
examples:
  - name: kind gives up
    expect: match
    origin: real
    log: |
      ERROR: failed to create cluster: could not find a log line that matches "Reached target .*Multi-User System.*|detected cgroup v1"
  - name: the name is taken
    expect: no-match
    origin: built
    log: |
      ERROR: failed to create cluster: node(s) already exist for a cluster with the name "kind"
