# yaml-language-server: $schema=../../docs/schemas/signature.json
id: webhook-skipped
title: The API server went on without a webhook that did not answer
kind: symptom
labels: kubernetes
description: >-
  The webhook's failure policy is Ignore. Requests succeed without its checks or changes, and each may wait for
  its timeout.
workaround: >-
  Repair the service behind the webhook that the line names, or delete its configuration if the service is gone.
references:
  - https://github.com/openshift/runbooks/blob/62f13712e7ac47d09f961ef9ce64e56d5480b014/alerts/machine-config-operator/MachineConfigControllerDrainError.md
match:
  - text: 'Failed calling webhook, failing open '
examples:
  - name: the API server's log
    expect: match
    origin: built
    log: |
      W0302 10:00:00.000000 1 dispatcher.go:180] Failed calling webhook, failing open cart.example.com: EOF
  - name: a webhook that denies a request
    expect: no-match
    origin: built
    log: |
      Error from server: admission webhook "cart.example.com" denied the request: no owner label
