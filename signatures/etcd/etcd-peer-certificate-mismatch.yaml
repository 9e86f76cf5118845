# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-peer-certificate-mismatch
title: etcd rejected a peer whose address is not in its certificate
kind: symptom
bugs: rhbz#1883521
labels: etcd
description: >-
  A member connected from an address that its peer certificate does not name. The node's address changed,
  or its traffic leaves through another interface or a NAT.
workaround: Compare the rejected address with the certificate's. Restore the address, or issue the certificate again.
references: https://github.com/etcd-io/etcd/issues/10929
match:
  - text: does not match any of DNSNames
examples:
  - name: text log
    expect: match
    origin: real
    log: |
      embed: rejected connection from "10.0.0.180:58380" (error "tls: \"10.0.0.180\" does not match any of DNSNames [\"localhost\" \"10.0.0.233\"]
  - name: JSON log
    expect: match
    origin: built
    log: '{"level":"warn","msg":"rejected connection","error":"tls: \"10.0.0.9\" does not match any of DNSNames [\"10.0.0.5\"]"}'
  - name: another TLS error
    expect: no-match
    origin: built
    log: 'embed: rejected connection from "10.0.0.9:41000" (error "remote error: tls: bad certificate", ServerName "")'
  - name: newer JSON log, which names the endpoint
    expect: match
    origin: built
    log: |
      {"msg":"rejected connection on peer endpoint","error":"tls: \"10.0.0.9\" does not match any of DNSNames"}
