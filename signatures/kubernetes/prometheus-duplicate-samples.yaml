# yaml-language-server: $schema=../../docs/schemas/signature.json
id: prometheus-duplicate-samples
title: Prometheus dropped samples that clashed with others
kind: symptom
labels: monitoring
description: >-
  One series got two values for the same moment. A target is scraped twice with the same labels, or exposes a
  series twice.
workaround: The line names the scrape pool. Remove the second monitor, or give the series different labels.
references:
  - https://github.com/openshift/runbooks/blob/45740fa72a9d8519efd6f277380598fddf50a4a4/alerts/cluster-monitoring-operator/PrometheusDuplicateTimestamps.md
match:
  - text: 'samples with different value but same timestamp'
examples:
  - name: a scrape
    expect: match
    origin: built
    log: |
      level=warn scrape_pool=cart msg="Error on ingesting samples with different value but same timestamp"
  - name: samples out of order
    expect: no-match
    origin: built
    log: |
      level=warn scrape_pool=cart msg="Error on ingesting out-of-order samples"
