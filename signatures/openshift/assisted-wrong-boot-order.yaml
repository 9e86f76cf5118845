# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-wrong-boot-order
title: A host booted the installer again instead of its disk
kind: symptom
labels: install
description: >-
  After the image was written, the firmware chose the ISO first. The install waits until someone boots the host
  from its disk.
workaround: Put the installation disk first in the boot order, or detach the ISO, and reboot the host.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - text: 'Expected the host to boot from disk, but it booted the installation image'
examples:
  - name: a host's status
    expect: match
    origin: built
    log: |
      Host cp-1: Expected the host to boot from disk, but it booted the installation image - please reboot
  - name: a reset asks for the ISO
    expect: no-match
    origin: built
    log: |
      Host cp-1: Host requires booting into the discovery image to complete resetting the installation
