# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-peer-unreachable
title: An etcd member could not reach a peer
kind: symptom
bugs: rhbz#1883521
labels: etcd
description: >-
  A health check or a message did not reach a peer, or a dial to the peer port 2380 failed. Members restart
  during installs and upgrades, so healthy clusters show this for a short while.
workaround: If it lasts, check that the peer's node is up, has its old address and runs etcd.
references:
  - https://bugzilla.redhat.com/show_bug.cgi?id=1883521
  - https://github.com/k3d-io/k3d/issues/262
  - https://github.com/etcd-io/etcd/issues/7722
  - https://github.com/etcd-io/etcd/issues/14523
  - https://github.com/etcd-io/etcd/issues/9593
match:
  - any:
      - regex: 'health check for peer [0-9a-f]+ could not connect'
      - text: prober detected unhealthy status
      - text: peer became inactive (message send to peer failed)
      - regex: 'peer [0-9a-f]+ became inactive'
      - text: failed to reach the peer URL
      - regex: 'dial tcp \S+:2380: (?:connect: |getsockopt: |i/o timeout)'
examples:
  - name: text log
    expect: match
    origin: real
    log: '2020-09-29 10:11:36.516592 W | rafthttp: health check for peer 55cc1518dab92a20 could not connect: EOF'
  - name: JSON log
    expect: match
    origin: built
    log: '{"level":"warn","msg":"failed to reach the peer URL","error":"dial tcp 10.0.0.6:2380: connect: no route to host"}'
  - name: another port, and a slow peer
    expect: no-match
    origin: built
    log: |
      dial tcp 10.0.0.6:6443: connect: no route to host
      dial tcp 10.0.0.6:23801: i/o timeout
      rafthttp: the clock difference against peer 55cc1518dab92a20 is too high [1.2s > 1s]
  - name: a peer drops out, in JSON
    expect: match
    origin: built
    log: |
      {"level":"warn","msg":"peer became inactive (message send to peer failed)","peer-id":"5e1f","error":"EOF"}
  - name: a peer drops out, in text
    expect: match
    origin: real
    log: |
      Apr 26 16:32:31 etcd1 etcd[14054]: peer 7196e1d26380cfc5 became inactive
  - name: a peer comes back
    expect: no-match
    origin: built
    log: |
      {"level":"info","msg":"peer became active","peer-id":"5e1f"}
