# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-validation-regressed
title: A host failed a check of the assisted installer that it had passed
kind: symptom
labels: install
description: >-
  Something on the host or its network changed. A check that goes back and forth points to unsteady time sync, DNS
  or links.
workaround: >-
  The message names the check. If it is not reported as fixed afterwards, or keeps returning, repair that first.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - text: ''' that used to succeed is now failing'
examples:
  - name: an event of the service
    expect: match
    origin: built
    log: |
      Host cp-1: validation 'ntp-synced' that used to succeed is now failing
  - name: the check passes again
    expect: no-match
    origin: built
    log: |
      Host cp-1: validation 'ntp-synced' is now fixed
