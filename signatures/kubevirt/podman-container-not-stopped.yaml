# yaml-language-server: $schema=../../docs/schemas/signature.json
id: podman-container-not-stopped
title: Podman could not remove a container whose process would not die
kind: symptom
labels: podman
description: >-
  The process outlived the kill signal, which usually means that it waits in the kernel for a disk or a device.
workaround: Look for blocked tasks in the host's kernel log. If the container stays, reboot the host.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/bd0678980e7f9151994f581bef1f73b9df2200fb/output/kubevirt/kubevirt/ci-failures/summary.md
match:
  - text: 'could not be stopped: given PID did not die within timeout'
examples:
  - name: a clean-up
    expect: match
    origin: real
    log: |
      18:00:09: Error: cannot remove container 209167886ca595c4fea20b824ecb6d9b5e58ae007ddefa8856a10a12b6f51037 as it could not be stopped: given PID did not die within timeout
  - name: a container that still runs
    expect: no-match
    origin: built
    log: |
      Error: cannot remove container 2091 as it is running - running or paused containers cannot be removed
