# yaml-language-server: $schema=../../docs/schemas/signature.json
id: os-content-directory-not-empty
title: The machine-config daemon could not unpack the OS image into a used directory
kind: symptom
labels: install
description: >-
  `oc image extract` refuses a directory that holds files, such as those of an attempt that broke off. The node
  does not reach the new OS.
workaround: >-
  Look above for why the first attempt failed. Reboot the node, which clears /run and starts the step again.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - regex: 'mco-machine-os-content\S* must be empty, pass --confirm'
examples:
  - name: the first boot
    expect: match
    origin: built
    log: |
      error: directory /run/mco-machine-os-content/os-content-42 must be empty, pass --confirm to overwrite contents
  - name: a user's own command
    expect: no-match
    origin: real
    log: |
      error: directory . must be empty, pass --confirm to overwrite contents of directory
