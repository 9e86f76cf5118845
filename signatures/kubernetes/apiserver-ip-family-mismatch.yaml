# yaml-language-server: $schema=../../docs/schemas/signature.json
id: apiserver-ip-family-mismatch
title: The API server did not start because its address and service range differ in IP family
kind: cause
labels: [kubernetes, network]
description: >-
  The first service range is IPv4 and the advertised address is IPv6, or the reverse. On a dual-stack host, the
  address may have been picked automatically.
workaround: Set --advertise-address to an address in the family of the first service range, or swap the ranges.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - message: '(?:Error: |"command failed" err=).*service IP family \S+ must match public address family'
examples:
  - name: the API server exits
    expect: match
    origin: built
    log: |
      E0302 10:00:00.000000 1 run.go:74] "command failed" err="service IP family \"10.96.0.0/12\" must match public address family \"fd00::5\""
  - name: older wording
    expect: match
    origin: built
    log: |
      Error: service IP family "10.96.0.0/12" must match public address family "fd00::5"
  - name: a test expects the error
    expect: no-match
    origin: built
    log: |
      options_test.go:88: got expected error: service IP family "10.0.0.0/16" must match public address family "::1"
