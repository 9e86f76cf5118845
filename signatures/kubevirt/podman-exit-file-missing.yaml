# yaml-language-server: $schema=../../docs/schemas/signature.json
id: podman-exit-file-missing
title: Podman gave up waiting for a process's exit status
kind: symptom
labels: podman
description: >-
  conmon writes the status to a file, which did not appear in time. conmon was killed, or the host is overloaded.
workaround: Check the host's load, and its kernel log for processes killed for memory.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - regex: 'Error: timed out waiting for file /\S+/exit'
examples:
  - name: an exec ends
    expect: match
    origin: built
    log: |
      Error: timed out waiting for file /var/lib/containers/storage/overlay-containers/5e1f/userdata/77aa/exit/5e1f
  - name: another file
    expect: no-match
    origin: built
    log: |
      Error: timed out waiting for file /tmp/ready
