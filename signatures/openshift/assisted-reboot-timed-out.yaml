# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-reboot-timed-out
title: A host did not come back from its reboot during an assisted install
kind: symptom
labels: install
description: >-
  The host never fetched its Ignition config after the reboot. It may have booted another disk, or have no
  network.
workaround: Look at the host's console, and boot it from the installation disk. The install then goes on.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - text: 'Host failed to reboot within timeout'
examples:
  - name: a host's status
    expect: match
    origin: built
    log: |
      Host cp-1: Host failed to reboot within timeout, please boot the host from the the OpenShift installation disk
  - name: the reboot begins
    expect: no-match
    origin: built
    log: |
      Host: cp-1, reached installation stage Rebooting
