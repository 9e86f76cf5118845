# yaml-language-server: $schema=../../docs/schemas/signature.json
id: autoscaler-test-lacks-metrics
title: An autoscaler in a test had no CPU metrics yet
kind: noise
description: >-
  The test's pods are too new or too short-lived to have metrics, so their autoscaler complains on each pass.
workaround: >-
  None is needed. If an application's autoscaler keeps saying this, check the metrics API with `kubectl top pods`.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: '(?:ns|namespace)[/:]\S*horizontalpodautoscaler.*no metrics returned from resource metrics API'
      - object: Event
        fields:
          involvedObject.namespace: {regex: 'horizontalpodautoscaler'}
          message: {regex: 'no metrics returned from resource metrics API'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      ns/e2e-horizontalpodautoscaler-7 resource cpu: no metrics returned from resource metrics API
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: FailedGetResourceMetric
        involvedObject: {kind: HorizontalPodAutoscaler, name: web, namespace: e2e-horizontalpodautoscaler-7}
        message: 'failed to get cpu utilization: unable to get metrics for resource
          cpu: no metrics returned from resource metrics API'
  - name: an application's autoscaler
    expect: no-match
    origin: built
    log: |
      ns/shop horizontalpodautoscaler/cart resource cpu: no metrics returned from resource metrics API
