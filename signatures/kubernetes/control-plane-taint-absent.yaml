# yaml-language-server: $schema=../../docs/schemas/signature.json
id: control-plane-taint-absent
title: A script tried to remove a control-plane taint that was not there
kind: symptom
labels: kubernetes
description: >-
  kubectl fails if any selected node lacks the taint. Its name changed from master to control-plane, and many
  scripts try both and ignore the error.
workaround: >-
  If the script stops here, select only nodes that have the taint, and use the name that your version sets.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - regex: 'taint "node-role\.kubernetes\.io/[\w:-]+" not found'
examples:
  - name: the old name
    expect: match
    origin: built
    log: |
      error: taint "node-role.kubernetes.io/master:NoSchedule" not found
  - name: an application's taint
    expect: no-match
    origin: built
    log: |
      error: taint "example.com/gpu:NoSchedule" not found
