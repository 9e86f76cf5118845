# yaml-language-server: $schema=../../docs/schemas/signature.json
id: prometheus-target-invalid
title: Prometheus could not build a scrape target
kind: symptom
labels: monitoring
description: A discovered target was invalid after relabelling, such as one with no address. It is not scraped.
workaround: Correct the ServiceMonitor, PodMonitor or Probe that the scrape pool names.
references:
  - https://github.com/openshift/runbooks/blob/47c55c1066a4e74af179a1fe4c2047741c7817f1/alerts/cluster-monitoring-operator/PrometheusTargetSyncFailure.md
match:
  - text: 'msg="Creating target failed'
examples:
  - name: a target has no address
    expect: match
    origin: built
    log: |
      level=error scrape_pool=serviceMonitor/shop/cart/0 msg="Creating target failed" err="no address"
  - name: a target is down
    expect: no-match
    origin: built
    log: |
      level=debug scrape_pool=serviceMonitor/shop/cart/0 msg="Scrape failed" err="EOF"
