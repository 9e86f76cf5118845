# yaml-language-server: $schema=../../docs/schemas/signature.json
id: leader-election-lost
title: A controller lost its leader election and exited
kind: symptom
bugs: rhbz#1829923
labels: kubernetes
description: >-
  A controller could not renew its lease in time, so it exits and another copy takes over. Every restart
  of the API server can cause it, and successful installs show it too.
workaround: If it repeats, look at the API server and etcd at those moments.
references: https://bugzilla.redhat.com/show_bug.cgi?id=1829923
match:
  - any:
      - text: leaderelection lost
      - text: leader election lost
examples:
  - name: client-go's spelling
    expect: match
    origin: built
    log: F0302 10:00:00.000000       1 server.go:226] leaderelection lost
  - name: controller-runtime's spelling
    expect: match
    origin: built
    log: '{"level":"error","logger":"setup","msg":"problem running manager","error":"leader election lost"}'
  - name: waiting for the lease
    expect: no-match
    origin: built
    log: I0302 10:00:00.000000       1 leaderelection.go:243] attempting to acquire leader lease kube-system/scheduler...
