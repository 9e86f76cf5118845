# yaml-language-server: $schema=../../docs/schemas/signature.json
id: prometheus-rule-failed
title: Prometheus could not evaluate a rule
kind: symptom
labels: monitoring
description: >-
  The rule's alert or recorded series is missing for that round. Joins often fail briefly while a pod is being
  replaced.
workaround: If one rule keeps failing, run its expression by hand and correct it.
references:
  - https://github.com/openshift/runbooks/blob/40aabe78193c0ef0144fcc6caaef4675bcf614b5/alerts/cluster-monitoring-operator/PrometheusRuleFailures.md
match:
  - text: 'msg="Evaluating rule failed'
examples:
  - name: a join fails
    expect: match
    origin: built
    log: |
      level=warn group=cart msg="Evaluating rule failed" err="many-to-many matching not allowed"
  - name: a search for the message
    expect: no-match
    origin: built
    log: |
      + grep -c 'Evaluating rule failed' prometheus.log
