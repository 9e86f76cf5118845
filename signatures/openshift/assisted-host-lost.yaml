# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-host-lost
title: The assisted installer lost contact with a host during the install
kind: symptom
labels: install
description: >-
  The host's agent stopped reporting. The host may be down, or the service may have been refusing its requests.
workaround: Read the end of the agent's log on that host, and look for failed requests to the service.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - text: 'Host failed to install due to timeout while connecting to host'
examples:
  - name: a host's status
    expect: match
    origin: built
    log: |
      "status_info": "Host failed to install due to timeout while connecting to host"
  - name: another host failed
    expect: no-match
    origin: built
    log: |
      "status_info": "Host is part of a cluster that failed to install"
