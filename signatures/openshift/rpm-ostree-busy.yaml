# yaml-language-server: $schema=../../docs/schemas/signature.json
id: rpm-ostree-busy
title: rpm-ostree refused a command because another was still running
kind: symptom
labels: upgrade
description: rpm-ostree runs one transaction at a time. One that hangs blocks every OS update on the node.
workaround: If it keeps repeating, restart rpm-ostreed on that node.
references:
  - https://github.com/openshift/runbooks/blob/4a21491c6ddda78b4875cf3036e0f6edbbe140c1/alerts/machine-config-operator/MachineConfigDaemonPivotError.md
match:
  - text: 'error: Transaction in progress: '
examples:
  - name: a stuck transaction
    expect: match
    origin: real
    log: |
      error: Transaction in progress: (null)
  - name: a database's warning
    expect: no-match
    origin: built
    log: |
      WARNING:  there is no transaction in progress
