# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-request-timed-out
title: A request to etcd timed out or met a change of leader
kind: symptom
bugs: rhbz#1883521
labels: etcd
description: >-
  etcd could not commit a request in time, or had no stable leader. Clients usually try again, and healthy
  clusters show a few of these when a member restarts.
workaround: >-
  If they cluster around the failure, check etcd's disk latency and whether a control-plane node was down.
references:
  - https://bugzilla.redhat.com/show_bug.cgi?id=1883521
  - https://docs.gitlab.com/runner/executors/kubernetes/troubleshooting
  - https://github.com/etcd-io/etcd/issues/18783
  - https://github.com/etcd-io/etcd/issues/14027
match:
  - any:
      - regex: 'etcdserver: (?:request timed out|leader changed|no leader)'
      - text: timed out waiting for read index response
examples:
  - name: seen by a client of the API server
    expect: match
    origin: real
    log: |
      Error cleaning up secrets: etcdserver: request timed out
  - name: a watch that fell behind
    expect: no-match
    origin: built
    log: |
      watch chan error: etcdserver: mvcc: required revision has been compacted
  - name: a read, in the JSON log
    expect: match
    origin: built
    log: |
      {"level":"warn","msg":"timed out waiting for read index response (local node might have slow network)"}
