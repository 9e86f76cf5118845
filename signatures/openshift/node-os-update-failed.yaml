# yaml-language-server: $schema=../../docs/schemas/signature.json
id: node-os-update-failed
title: A node is degraded because it could not switch to the new OS image
kind: cause
labels: upgrade
description: >-
  rpm-ostree failed to pull or apply the image. The daemon tries again, so the node must still be degraded for
  this reason.
workaround: >-
  Read the end of the message. Check that the node can pull the image, and read the journal of rpm-ostreed.
references:
  - https://github.com/openshift/runbooks/blob/4a21491c6ddda78b4875cf3036e0f6edbbe140c1/alerts/machine-config-operator/MachineConfigDaemonPivotError.md
match:
  - regex: 'Marking Degraded due to: .*failed to update OS to '
  - object: Node
    fields:
      metadata.annotations."machineconfiguration.openshift.io/state": Degraded
      metadata.annotations."machineconfiguration.openshift.io/reason": {regex: failed to update OS}
    files: ['nodes.*', '**/core/nodes/*']
    same: node
examples:
  - name: the node is degraded
    expect: match
    origin: built
    files:
      nodes/worker-1/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:226] Marking Degraded due to: failed to update OS to example.com/os:2 : EOF
      nodes.yaml: |
        kind: Node
        metadata:
          name: worker-1
          annotations:
            machineconfiguration.openshift.io/state: Degraded
            machineconfiguration.openshift.io/reason: 'failed to update OS to example.com/os:2 : EOF'
  - name: a later attempt worked
    expect: no-match
    origin: built
    files:
      nodes/worker-1/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:226] Marking Degraded due to: failed to update OS to example.com/os:2 : EOF
      nodes.yaml: |
        kind: Node
        metadata:
          name: worker-1
          annotations:
            machineconfiguration.openshift.io/state: Done
            machineconfiguration.openshift.io/reason: ''
  - name: it is now degraded for another reason
    expect: no-match
    origin: built
    files:
      nodes/worker-1/daemon.log: |
        E0302 10:00:00.000000 1 writer.go:226] Marking Degraded due to: failed to update OS to example.com/os:2 : EOF
      nodes.yaml: |
        kind: Node
        metadata:
          name: worker-1
          annotations:
            machineconfiguration.openshift.io/state: Degraded
            machineconfiguration.openshift.io/reason: 'failed to drain node'
