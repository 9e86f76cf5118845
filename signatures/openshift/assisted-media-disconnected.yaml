# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-media-disconnected
title: A host lost the discovery image that it booted from
kind: symptom
labels: install
description: The host runs from the ISO until it reboots. The ISO was ejected, or its virtual media link broke.
workaround: Attach the ISO again and keep it attached to the end. Over a slow link, use the minimal ISO.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - text: 'Unable to read from the discovery media'
examples:
  - name: a host's status
    expect: match
    origin: built
    log: |
      "status_info": "Unable to read from the discovery media. It was either disconnected or poor network conditions
  - name: a host that is well
    expect: no-match
    origin: built
    log: |
      "status_info": "Host is ready to be installed"
