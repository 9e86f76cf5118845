# yaml-language-server: $schema=../../docs/schemas/signature.json
id: prometheus-monitor-rejected
title: The Prometheus operator ignored an invalid monitor or rule
kind: symptom
labels: monitoring
description: >-
  The object exists, but is left out of Prometheus's configuration, so its metrics or alerts never appear.
workaround: >-
  Correct what the message names. In user workload monitoring, take tokens and certificates from Secrets, not from
  files.
references:
  - https://github.com/openshift/runbooks/blob/1c89a20bc5472b45b0bbd2ffc679d4bb5f3001d9/alerts/cluster-monitoring-operator/PrometheusOperatorRejectedResources.md
match:
  - any:
      - regex: 'msg="skipping (?:servicemonitor|podmonitor|prometheusrule)"'
      - regex: '(?:Monitor|PrometheusRule) \S+ was rejected due to invalid configuration'
      - object: Event
        fields:
          message: {regex: '(?:Monitor|PrometheusRule) \S+ was rejected due to invalid configuration'}
examples:
  - name: the operator's log
    expect: match
    origin: built
    log: |
      level=warn msg="skipping servicemonitor" error="it accesses file system via bearer token file"
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: InvalidConfiguration
        involvedObject: {kind: ServiceMonitor, name: cart, namespace: shop}
        message: 'ServiceMonitor cart was rejected due
          to invalid configuration: bad regex'
  - name: another kind of object
    expect: no-match
    origin: built
    log: |
      Route cart was rejected due to invalid configuration
