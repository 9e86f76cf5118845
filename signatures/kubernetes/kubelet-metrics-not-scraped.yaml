# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubelet-metrics-not-scraped
title: metrics-server could not read a kubelet's metrics
kind: symptom
labels: monitoring
description: >-
  `kubectl top` and autoscalers lack that node's figures. A few are normal while nodes join or reboot.
workaround: >-
  If it lasts, check that the node is ready, that port 10250 is open, and that the kubelet's certificate is
  trusted.
references:
  - https://github.com/openshift/runbooks/blob/260882be1ada46db4ad2549143407d4a05e285c9/alerts/cluster-monitoring-operator/MetricsServerKubeletScrapeFailures.md
match:
  - text: '] "Failed to scrape node'
examples:
  - name: a timeout
    expect: match
    origin: built
    log: |
      E0302 10:00:00.000000 1 scraper.go:147] "Failed to scrape node, timeout to access kubelet" node="worker-1"
  - name: a search for the message
    expect: no-match
    origin: built
    log: |
      + grep "Failed to scrape node" metrics-server.log
