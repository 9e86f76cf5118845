# yaml-language-server: $schema=../../docs/schemas/signature.json
id: container-layer-not-created
title: CRI-O could not create a container's writable layer
kind: symptom
labels: kubernetes
description: >-
  The node's container storage is damaged or lacks a layer of the image, so the pod stays in CreateContainerError.
workaround: >-
  Remove the image from that node so that it is pulled again. If that fails, drain the node and reset its
  container storage.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
  - https://github.com/cri-o/cri-o/issues/3768
match:
  - any:
      - text: 'creating read-write layer with ID'
      - object: Event
        fields:
          message: {regex: 'creating read-write layer with ID'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      CreateContainerError: error creating read-write layer with ID "5e1f": no such file or directory
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: Failed
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: 'Error: error creating read-write layer with
          ID "5e1f": no such file or directory'
  - name: cAdvisor's warning
    expect: no-match
    origin: built
    log: |
      Failed to create existing container: failed to identify the read-write layer ID for container "5e1f"
