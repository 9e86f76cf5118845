# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubevirt-not-available
title: KubeVirt did not become available after it was deployed
kind: symptom
labels: kubevirt
description: The wait for the KubeVirt resource ran out. This says where the job stopped, and not why.
workaround: >-
  Read the conditions of the KubeVirt resource, then the logs of virt-operator and of any pod that is not ready.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - regex: 'timed out waiting for the condition on kubevirts/\w'
examples:
  - name: the wait ends
    expect: match
    origin: built
    log: |
      10:00:00: error: timed out waiting for the condition on kubevirts/kubevirt
  - name: the wait succeeds
    expect: no-match
    origin: built
    log: |
      10:00:00: kubevirt.kubevirt.io/kubevirt condition met
