# yaml-language-server: $schema=../../docs/schemas/signature.json
id: aggregated-api-check-failed
title: An operator's check of an OpenShift API failed
kind: symptom
labels: openshift
description: >-
  An API that openshift-apiserver or oauth-apiserver serves did not answer. Installs and rollouts show this
  briefly.
workaround: >-
  If it lasts, check those pods, and whether the Kubernetes API server can reach them over the pod network.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: '(?:reason/|reason: ''|Warning +|\{)OpenShiftAPICheckFailed\b'
      - object: Event
        fields:
          reason: OpenShiftAPICheckFailed
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      reason/OpenShiftAPICheckFailed "user.openshift.io.v1" failed with HTTP status code 503
  - name: an Event
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: OpenShiftAPICheckFailed
        involvedObject: {kind: Deployment, name: authentication-operator, namespace: openshift-authentication-operator}
        message: '"user.openshift.io.v1"
          failed with HTTP status code 503'
  - name: the test suite names its own rule
    expect: no-match
    origin: built
    log: |
      level=info msg="duplicated event allowed by OpenShiftAPICheckFailed"
