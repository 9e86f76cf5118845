# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kernel-oom-kill
title: The kernel killed a process for lack of memory
kind: symptom
labels: memory
priority: 10
description: >-
  The machine or a cgroup ran out of memory, and Linux killed the process named in the line. Some tests
  provoke this on purpose, and the victim may have nothing to do with the failure.
workaround: >-
  Check whether the victim belongs to what failed. If so, run fewer things at once or raise the memory
  limit.
references:
  - https://github.com/docker/for-linux/issues/1001
  - https://github.com/kubernetes/kubernetes/issues/56891
match:
  - regex: '[Oo]ut of memory: Kill(?:ed)? process \d+ \((?<process>[^)]*)\)'
examples:
  - name: the whole machine
    expect: match
    origin: real
    log: |
      May 15 23:09:30 worker-1 kernel: [  518.050606] Out of memory: Killed process 15784 (python3) total-vm:11964kB, anon-rss:4288kB
  - name: a cgroup, on an older kernel
    expect: match
    origin: real
    log: |
      [Thu Dec  7 00:05:15 2017] Memory cgroup out of memory: Kill process 24572 (java) score 0 or sacrifice child
  - name: suspend and resume
    expect: no-match
    origin: built
    log: |
      Mar 02 10:00:00 worker-1 kernel: OOM killer enabled.
