# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-disk-stalled
title: A stalled etcd disk made a controller lose its lease
kind: cause
labels: [etcd, disk]
description: >-
  etcd waited five seconds or more for its disk, and within a minute a controller lost its leader election.
  Healthy clusters lose elections whenever an API server restarts, so both are needed.
workaround: Give etcd a faster disk that nothing else writes to, and check the volume's I/O limits.
references:
  - https://github.com/etcd-io/etcd/issues/13587
  - https://github.com/etcd-io/etcd/issues/7617
  - https://bugzilla.redhat.com/show_bug.cgi?id=1829923
  - https://github.com/openmediavault/openmediavault/issues/1775
  - https://github.com/k3s-io/k3s/issues/2615
retold_as:
  - '(?:[Ee]rror retrieving (?:resource|lease) lock|Failed to update lock).*(?:deadline exceeded|Client\.Timeout|request timed out)'
  - '[Ff]ailed to renew lease.*(?:timed out waiting for the condition|deadline exceeded)'
  - '(?:k3s|rke2)(?:-server)?\.service: (?:Main process exited, code=exited|Failed with result .exit-code)'
match:
  - name: stall
    # Five seconds or more, as Go prints a duration: 5s, 12.4s, 1m3.2s.
    any:
      - regex: 'sync duration of (?:[5-9]|\d\d|\d+m\d+)(?:\.\d+)?s, expected less than 1s'
      - regex: 'slow fdatasync\W+took\W+(?:[5-9]|\d\d|\d+m\d+)(?:\.\d+)?s'
  - regex: 'leader ?election lost'
    near: stall
    within: 1m
examples:
  - name: a stall of twelve seconds
    expect: match
    origin: built
    files:
      etcd.log: |
        2026-03-02 10:00:12.000000 W | wal: sync duration of 12.4s, expected less than 1s
      scheduler.log: |
        2026-03-02T10:00:11Z F0302 10:00:11.000000 1 server.go:226] leaderelection lost
  - name: the election was lost an hour later
    expect: no-match
    origin: built
    files:
      etcd.log: |
        2026-03-02 10:00:12.000000 W | wal: sync duration of 12.4s, expected less than 1s
      scheduler.log: |
        2026-03-02T11:00:11Z F0302 11:00:11.000000 1 server.go:226] leaderelection lost
  - name: JSON log, in k3s
    expect: match
    origin: built
    log: |
      Mar 02 10:00:12 a k3s[9]: {"level":"warn","msg":"slow fdatasync","took":"6.5s","expected-duration":"1s"}
      Mar 02 10:00:14 a k3s[9]: E0302 10:00:14.000000 9 server.go:226] "leaderelection lost"
  - name: a stall of over a minute
    expect: match
    origin: built
    log: |
      Mar 02 10:00:12 a k3s[9]: {"level":"warn","msg":"slow fdatasync","took":"1m2.5s","expected-duration":"1s"}
      Mar 02 10:00:14 a k3s[9]: E0302 10:00:14.000000 9 server.go:226] "leaderelection lost"
  - name: a short stall
    expect: no-match
    origin: built
    log: |
      Mar 02 10:00:12 a k3s[9]: {"level":"warn","msg":"slow fdatasync","took":"1.75s","expected-duration":"1s"}
      Mar 02 10:00:14 a k3s[9]: E0302 10:00:14.000000 9 server.go:226] "leaderelection lost"
