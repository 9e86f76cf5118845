# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-stage-timed-out
title: A host stayed too long in one stage of an assisted install
kind: symptom
labels: install
description: The message names the stage. This says where the install stopped, and not why.
workaround: >-
  For Configuring or Joined, read the host's kubelet log. For a stage that waits, read the bootstrap host's
  journal.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
  - https://github.com/openshift/assisted-service/blob/00c91582b69e9a2f6ca43af30b774a76a9070094/internal/host/common.go
match:
  - text: 'Host failed to install because its installation stage '
examples:
  - name: a host's status
    expect: match
    origin: built
    log: |
      Host failed to install because its installation stage Joined took longer than expected 1h0m0s
  - name: a stage is reached
    expect: no-match
    origin: built
    log: |
      Host: cp-1, reached installation stage Joined
