# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubevirt-panic-in-tests
title: KubeVirt's job found a panic in its test output
kind: symptom
labels: kubevirt
description: The job searches its output for panics, and fails if there is one.
workaround: Search the log for `panic`, and read the first stack frame in KubeVirt's own code.
references:
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - message: 'ERROR: Found panic in test output'
examples:
  - name: the check fails
    expect: match
    origin: real
    log: |
      ERROR: Found panic in test output
  - name: the script is echoed
    expect: no-match
    origin: built
    log: |
      + echo 'ERROR: Found panic in test output'
