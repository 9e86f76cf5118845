# yaml-language-server: $schema=../../docs/schemas/signature.json
id: client-deadline-in-rate-limiter
title: A Kubernetes client's time ran out before it sent a request
kind: symptom
labels: kubernetes
description: >-
  The deadline passed before client-go's own rate limiter let the request go. Usually a polling loop timed out,
  and throttling is not the reason.
workaround: >-
  Find what the caller was waiting for. Raise the client's QPS only if it also logs client-side throttling.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/bd0678980e7f9151994f581bef1f73b9df2200fb/output/kubevirt/kubevirt/ci-failures/summary.md
match:
  - regex: 'client rate limiter Wait returned an error: .*(?:context deadline|deadline exceeded)'
examples:
  - name: a test times out
    expect: match
    origin: real
    log: |
      09:52:59:           msg: "client rate limiter Wait returned an error: context deadline exceeded",
  - name: a shutdown
    expect: no-match
    origin: built
    log: |
      client rate limiter Wait returned an error: context canceled
