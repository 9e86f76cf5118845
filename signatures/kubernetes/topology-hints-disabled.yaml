# yaml-language-server: $schema=../../docs/schemas/signature.json
id: topology-hints-disabled
title: A Service went without topology hints
kind: noise
description: >-
  There are too few endpoints or zones to keep traffic inside each zone. The Service still works, across zones.
workaround: >-
  None is needed, unless you rely on traffic staying in its zone. Then add endpoints and check the nodes' zone
  labels.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
  - https://github.com/kubernetes/kubernetes/blob/94341df30b4aef29676b997d0e2320534d05bfab/staging/src/k8s.io/endpointslice/topologycache/event.go
match:
  - any:
      - regex: '(?:reason/|reason: ''|Warning +|\{)TopologyAwareHintsDisabled\b'
      - object: Event
        fields:
          reason: TopologyAwareHintsDisabled
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      ns/openshift-dns service/dns-default reason/TopologyAwareHintsDisabled Insufficient number of endpoints
  - name: an Event
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: TopologyAwareHintsDisabled
        involvedObject: {kind: Service, name: cart, namespace: shop}
        message: 'Nodes only ready in
          one zone'
  - name: the hints are back
    expect: no-match
    origin: built
    log: |
      service/dns-default reason/TopologyAwareHintsEnabled Topology Aware Hints has been enabled
