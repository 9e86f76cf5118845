# yaml-language-server: $schema=../../docs/schemas/signature.json
id: static-pod-inputs-missing
title: A control-plane operator lacked a Secret or ConfigMap for a revision
kind: symptom
labels: openshift
description: >-
  The operator installs a revision only when all its inputs exist. During an install they appear a little later.
workaround: If the same name repeats more than about twenty times, check the operator that should create it.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: '(?:reason/|reason: ''|Warning +|\{)RequiredInstallerResourcesMissing\b'
      - object: Event
        fields:
          reason: RequiredInstallerResourcesMissing
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      deployment/etcd-operator reason/RequiredInstallerResourcesMissing secrets: etcd-all-certs-5
  - name: an Event
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: RequiredInstallerResourcesMissing
        involvedObject: {kind: Deployment, name: etcd-operator, namespace: openshift-etcd-operator}
        message: 'secrets:
          etcd-all-certs-5'
  - name: the operator's own log
    expect: match
    origin: built
    log: |
      type: 'Warning' reason: 'RequiredInstallerResourcesMissing' configmaps: config-7
  - name: the Secret is created
    expect: no-match
    origin: built
    log: |
      deployment/etcd-operator reason/SecretCreated Created Secret/etcd-all-certs-5
