# yaml-language-server: $schema=../../docs/schemas/signature.json
id: rendered-config-missing
title: A node is degraded because its rendered MachineConfig does not exist
kind: cause
labels: upgrade
description: >-
  The node booted with a configuration that the cluster never rendered, or that was deleted. During an install
  it appears a little later, so the node must still be degraded.
workaround: >-
  After an install, compare the bootstrap's rendered configuration with the cluster's. After a deletion,
  restore it or point the node at one that exists.
references:
  - https://github.com/openshift/machine-config-operator/issues/2010
  - https://github.com/okd-project/okd/issues/87
  - https://github.com/openshift/machine-config-operator/issues/2114
  - https://github.com/openshift/machine-config-operator/pull/4723
match:
  - any:
      - regex: 'Marking Degraded due to: .*machineconfiguration\.openshift\.io \\*"rendered-\S+" not found'
      - regex: 'Marking Degraded due to: .*missing MachineConfig rendered-'
  - object: Node
    fields:
      metadata.annotations."machineconfiguration.openshift.io/state": Degraded
    files: ['nodes.*', '**/core/nodes/*']
    same: node
examples:
  - name: the node is degraded
    expect: match
    origin: built
    files:
      nodes/master-0/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:135] Marking Degraded due to: machineconfig.machineconfiguration.openshift.io "rendered-master-0a1b" not found
      nodes.yaml: |
        {kind: Node, metadata: {name: master-0, annotations: {machineconfiguration.openshift.io/state: Degraded}}}
  - name: it was rendered a moment later
    expect: no-match
    origin: built
    files:
      nodes/master-0/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:135] Marking Degraded due to: machineconfig.machineconfiguration.openshift.io "rendered-master-0a1b" not found
      nodes.yaml: |
        {kind: Node, metadata: {name: master-0, annotations: {machineconfiguration.openshift.io/state: Done}}}
  - name: no nodes were collected
    expect: inconclusive
    origin: built
    files:
      nodes/master-0/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:135] Marking Degraded due to: machineconfig.machineconfiguration.openshift.io "rendered-master-0a1b" not found
  - name: newer wording
    expect: match
    origin: built
    files:
      nodes/master-0/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:231] Marking Degraded due to: "missing MachineConfig rendered-master-0a1b
      nodes.yaml: |
        {kind: Node, metadata: {name: master-0, annotations: {machineconfiguration.openshift.io/state: Degraded}}}
  - name: newer wording, and the node recovered
    expect: no-match
    origin: built
    files:
      nodes/master-0/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:231] Marking Degraded due to: "missing MachineConfig rendered-master-0a1b
      nodes.yaml: |
        {kind: Node, metadata: {name: master-0, annotations: {machineconfiguration.openshift.io/state: Done}}}
