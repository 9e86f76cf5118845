# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-slow-requests
title: etcd was slow to apply requests or to write to its disk
kind: symptom
bugs: rhbz#1829923
labels: etcd
description: >-
  etcd warns of every request that takes longer than 100 ms, and of late disk syncs, reads and heartbeats.
  A few are normal on cloud disks. Many, or ones that take seconds, mean a slow disk or a starved CPU,
  and lead to timeouts elsewhere.
workaround: Check etcd's fsync and commit latency, and give the control plane faster disks or more CPU.
references:
  - https://bugzilla.redhat.com/show_bug.cgi?id=1829923
  - https://github.com/etcd-io/etcd/issues/14027
  - https://github.com/etcd-io/etcd/issues/17455
  - https://github.com/etcd-io/etcd/issues/20418
match:
  - any:
      - regex: 'took too long \([^)]+\) to execute'
      - text: apply request took too long
      - text: waiting for ReadIndex response took too long
      - text: slow fdatasync
      - regex: 'sync duration of \S+, expected less than 1s'
      - text: failed to send out heartbeat on time
examples:
  - name: text log
    expect: match
    origin: real
    log: |
      W | etcdserver: read-only range request "key:\"/kubernetes.io/clusterroles/self-access-reviewer\" " with result "range_response_count:1 size:389" took too long (157.091852ms) to execute
  - name: JSON log
    expect: match
    origin: built
    log: '{"level":"warn","msg":"apply request took too long","took":"212.4ms","expected-duration":"100ms"}'
  - name: another program's complaint
    expect: no-match
    origin: built
    log: 'E0302 10:00:00.000000 1 kubelet.go:100] "Housekeeping took too long" seconds=16'
  - name: a slow read
    expect: match
    origin: real
    log: |
      2024-02-17 09:53:15.911826 W | etcdserver: waiting for ReadIndex response took too long, retrying (sent-request-id: 62080309779226459, retry-timeout: 500ms)
  - name: a slow sync
    expect: match
    origin: built
    log: |
      {"level":"warn","msg":"slow fdatasync","took":"1.7s","expected-duration":"1s"}
  - name: a late heartbeat
    expect: match
    origin: built
    log: |
      {"level":"warn","msg":"leader failed to send out heartbeat on time; took too long","exceeded-duration":"2.4s"}
