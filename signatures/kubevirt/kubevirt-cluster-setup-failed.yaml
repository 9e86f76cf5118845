# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubevirt-cluster-setup-failed
title: A make target that sets up KubeVirt's test cluster failed
kind: symptom
labels: kubevirt
description: >-
  cluster-up or cluster-sync failed, so no test ran. The reason is further up, often a failed download or build.
workaround: >-
  Read the first error above this line. Status 125 comes from podman or docker, and often means a failed pull.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/bd0678980e7f9151994f581bef1f73b9df2200fb/output/kubevirt/kubevirt/ci-failures/summary.md
match:
  - any:
      - regex: ': cluster-up\] Error [1-9]\d*\s*$'
      - regex: ': cluster-sync\] Error [1-9]\d*\s*$'
examples:
  - name: the deployment fails
    expect: match
    origin: real
    log: |
      make: *** [Makefile:174: cluster-sync] Error 125
  - name: the tests fail
    expect: no-match
    origin: built
    log: |
      make: *** [Makefile:90: functest] Error 1
