# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-space-exceeded
title: etcd's database reached its size quota
kind: cause
labels: etcd
description: >-
  etcd raised its NOSPACE alarm and refuses writes until the alarm is cleared. The limit is etcd's own
  quota, so the disk may have plenty of room.
workaround: >-
  Compact the history, defragment each member, then run `etcdctl alarm disarm`. Turn on automatic compaction
  or raise `--quota-backend-bytes`.
references:
  - https://github.com/etcd-io/etcd/issues/11947
  - https://github.com/etcd-io/etcd/issues/11309
match:
  - any:
      - regex: '(?:[Ee]rror|ERROR|fatal|err=|failed|^[EF]\d{4} ).*etcdserver: mvcc: database space exceeded'
      - regex: '"msg\\*":\\*"message exceeded backend quota; raising alarm'
examples:
  - name: etcdctl
    expect: match
    origin: real
    log: |
      Error: etcdserver: mvcc: database space exceeded
  - name: the quota is announced, and a script looks for the message
    expect: no-match
    origin: built
    log: |
      {"level":"info","msg":"enabled backend quota with default value","quota-size":"2.1 GB"}
      + grep -c 'etcdserver: mvcc: database space exceeded' etcd.log
  - name: the server's JSON log
    expect: match
    origin: built
    log: |
      {"level":"warn","msg":"message exceeded backend quota; raising alarm","quota-size":"2.1 GB"}
