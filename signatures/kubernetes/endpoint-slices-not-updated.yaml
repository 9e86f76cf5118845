# yaml-language-server: $schema=../../docs/schemas/signature.json
id: endpoint-slices-not-updated
title: A Service's list of endpoints could not be updated
kind: symptom
labels: [kubernetes, network]
description: >-
  The controller failed to write an EndpointSlice, often just after a node or namespace was deleted. Until it
  succeeds, traffic may go to old pods.
workaround: If it repeats for one Service, read the end of the message, and look for pods on a node that is gone.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - text: 'Error updating Endpoint Slices for Service'
      - object: Event
        fields:
          message: {regex: 'Error updating Endpoint Slices for Service'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      reason/FailedToUpdateEndpointSlices Error updating Endpoint Slices for Service shop/cart: node "w-2" not found
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: FailedToUpdateEndpointSlices
        involvedObject: {kind: Service, name: cart, namespace: shop}
        message: 'Error updating Endpoint Slices for
          Service shop/cart: node "w-2" not found'
  - name: a test's name
    expect: no-match
    origin: built
    log: |
      passed: (0.1s) "events should not repeat: Error updating Endpoint Slices"
