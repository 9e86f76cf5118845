# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-disk-slow
title: A host's installation disk is too slow for etcd
kind: symptom
labels: [install, disk]
description: >-
  The assisted installer measured a long fdatasync time. The install goes on, but etcd may time out later.
workaround: Install on an SSD or NVMe disk that other machines do not share.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - regex: 'is slower than the supported speed.*\(fdatasync duration: \d'
examples:
  - name: a warning
    expect: match
    origin: real
    log: |
      WARNING Host's disk /dev/disk/by-path/pci-0000:00:05.0 is slower than the supported speed, and may cause degraded cluster performance (fdatasync duration: 21 ms)
  - name: another tool's measurement
    expect: no-match
    origin: built
    log: |
      disk /dev/sda is fast enough (fdatasync duration: 2 ms)
