# yaml-language-server: $schema=../../docs/schemas/signature.json
id: machine-config-drift
title: A node is degraded because a managed file was changed on it
kind: cause
labels: upgrade
description: >-
  The machine-config daemon found a file that differs from its MachineConfig, and stops updating the node. The
  line stays in the log after a repair, so the node must still be degraded.
workaround: Restore the file that the message names, and make the change through a MachineConfig.
references:
  - https://github.com/openshift/machine-config-operator/pull/260
  - https://github.com/openshift/openshift-docs/pull/40133
  - https://github.com/openshift/machine-config-operator/blob/0426a839024087818b02201a1c44deec4d16f904/pkg/daemon/on_disk_validation.go
match:
  - any:
      - text: content mismatch for file
      - text: 'mode mismatch for file: '
      - text: 'state validation: invalid unit masked setting'
    files: '**/*machine-config-daemon*/**'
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
      namespaces/mco/pods/machine-config-daemon-x/daemon/daemon/logs/current.log: |
        E0302 10:00:00.000000 1 daemon.go:793] content mismatch for file "/etc/chrony.conf"
      pods.yaml: |
        {kind: Pod, metadata: {name: machine-config-daemon-x, namespace: mco}, spec: {nodeName: worker-1}}
      nodes.yaml: |
        {kind: Node, metadata: {name: worker-1, annotations: {machineconfiguration.openshift.io/state: Degraded}}}
  - name: the file was restored
    expect: no-match
    origin: built
    files:
      namespaces/mco/pods/machine-config-daemon-x/daemon/daemon/logs/current.log: |
        E0302 10:00:00.000000 1 daemon.go:793] content mismatch for file "/etc/chrony.conf"
      pods.yaml: |
        {kind: Pod, metadata: {name: machine-config-daemon-x, namespace: mco}, spec: {nodeName: worker-1}}
      nodes.yaml: |
        {kind: Node, metadata: {name: worker-1, annotations: {machineconfiguration.openshift.io/state: Done}}}
  - name: a file's mode was changed
    expect: match
    origin: built
    files:
      namespaces/mco/pods/machine-config-daemon-x/daemon/daemon/logs/current.log: |
        E0302 10:00:00.000000 1 writer.go:231] Marking Degraded due to: "mode mismatch for file: \"/etc/chrony.conf\"
      pods.yaml: |
        {kind: Pod, metadata: {name: machine-config-daemon-x, namespace: mco}, spec: {nodeName: worker-1}}
      nodes.yaml: |
        {kind: Node, metadata: {name: worker-1, annotations: {machineconfiguration.openshift.io/state: Degraded}}}
