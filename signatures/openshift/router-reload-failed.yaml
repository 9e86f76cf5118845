# yaml-language-server: $schema=../../docs/schemas/signature.json
id: router-reload-failed
title: The router could not reload HAProxy
kind: symptom
labels: network
description: HAProxy keeps its old configuration, so new and changed routes are not served.
workaround: Read HAProxy's alert in the next lines, and correct the route, certificate or template that it names.
references:
  - https://github.com/openshift/runbooks/blob/88cbf5d305346f8ca217f9f8fd2bc6355982e46f/alerts/cluster-ingress-operator/HAProxyReloadFail.md
match:
  - text: 'error reloading router: exit status'
examples:
  - name: the router's log
    expect: match
    origin: real
    log: |
      E0510 08:25:14.090621       1 ratelimiter.go:52] error reloading router: exit status 1
  - name: a reload that works
    expect: no-match
    origin: built
    log: |
      I0302 10:00:00.000000 1 router.go:612] template "msg"="router reloaded"
