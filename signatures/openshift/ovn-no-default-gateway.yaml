# yaml-language-server: $schema=../../docs/schemas/signature.json
id: ovn-no-default-gateway
title: ovnkube-node exited because it found no default route
kind: symptom
labels: network
description: >-
  OVN-Kubernetes picks its gateway interface from the default route. The pod restarts, and recovers if the route
  appears.
workaround: >-
  Check the node's default routes, for both IP families on a dual-stack cluster, and the log of ovs-configuration.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
  - https://github.com/openshift/cluster-network-operator/pull/727
match:
  - regex: '\bF\d{4} .*failed to get default gateway interface'
examples:
  - name: the fatal line
    expect: match
    origin: real
    log: |
      F0730 21:08:03.130489   58258 ovnkube.go:130] failed to get default gateway interface
  - name: the route is found
    expect: no-match
    origin: built
    log: |
      I0302 10:00:00.000000 1 helper_linux.go:73] Found default gateway interface br-ex 10.0.0.1
