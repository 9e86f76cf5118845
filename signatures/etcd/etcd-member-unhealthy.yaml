# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-member-unhealthy
title: OpenShift's etcd operator found an unhealthy member
kind: symptom
labels: etcd
description: >-
  A member failed the operator's health check. That is expected while its node reboots in an install or upgrade.
workaround: At any other time, or for two members at once, read etcd's log on the nodes that the event names.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'UnhealthyEtcdMember\b.*unhealthy members'
      - object: Event
        fields:
          reason: UnhealthyEtcdMember
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      deployment/etcd-operator reason/UnhealthyEtcdMember unhealthy members: cp-1
  - name: an Event
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: UnhealthyEtcdMember
        involvedObject: {kind: Deployment, name: etcd-operator, namespace: openshift-etcd-operator}
        message: 'unhealthy members:
          cp-1'
  - name: all are healthy
    expect: no-match
    origin: built
    log: |
      EtcdMembersDegraded: No unhealthy members found
