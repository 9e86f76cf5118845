# yaml-language-server: $schema=../../docs/schemas/signature.json
id: pod-sandbox-failed
title: The kubelet could not create a pod's sandbox
kind: symptom
labels: [kubernetes, network]
description: >-
  The runtime or the network plugin failed before any container started. The kubelet tries again, and new nodes
  often show a few.
workaround: >-
  If the pod stays in ContainerCreating, read the end of the message, then the network plugin's log on that node.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'Failed (?:to )?create pod sandbox: '
      - object: Event
        fields:
          message: {regex: 'Failed (?:to )?create pod sandbox: '}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      reason/FailedCreatePodSandBox Failed to create pod sandbox: rpc error: code = DeadlineExceeded
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: FailedCreatePodSandBox
        involvedObject: {kind: Pod, name: cart-0, namespace: shop}
        message: 'Failed to create pod sandbox:
          rpc error: code = DeadlineExceeded'
  - name: a sandbox is replaced
    expect: no-match
    origin: built
    log: |
      reason/SandboxChanged Pod sandbox changed, it will be killed and re-created.
