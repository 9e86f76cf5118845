# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-rejected-connection-eof
title: A client closed its connection to etcd before the TLS handshake
kind: noise
bugs: rhbz#1829923
labels: etcd
description: >-
  A TCP probe opens etcd's port and closes it again, and etcd logs that as a rejected connection. It says
  nothing about etcd's health.
workaround: None is needed.
references: https://github.com/openshift/cluster-etcd-operator/issues/541
match:
  - any:
      - regex: 'rejected connection from \\*"[^"]+" \(error \\*"EOF\\*"'
      - regex: '"msg\\*":\\*"rejected connection.*"error\\*":\\*"EOF\\*"'
examples:
  - name: text log
    expect: match
    origin: real
    log: '2020-04-30 13:07:18.867912 I | embed: rejected connection from "10.130.0.8:40554" (error "EOF", ServerName "")'
  - name: JSON log
    expect: match
    origin: built
    log: '{"level":"warn","msg":"rejected connection","remote-addr":"10.0.0.5:41000","server-name":"","error":"EOF"}'
  - name: a rejection for a real reason
    expect: no-match
    origin: built
    log: |
      embed: rejected connection from "10.0.0.9:41000" (error "remote error: tls: bad certificate", ServerName "")
      {"level":"warn","msg":"rejected connection","remote-addr":"10.0.0.9:41000","error":"remote error: tls: bad certificate"}
  - name: newer JSON log, which names the endpoint
    expect: match
    origin: built
    log: |
      {"level":"warn","msg":"rejected connection on client endpoint","remote-addr":"10.0.0.5:41000","error":"EOF"}
