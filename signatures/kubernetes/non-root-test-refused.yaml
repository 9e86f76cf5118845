# yaml-language-server: $schema=../../docs/schemas/signature.json
id: non-root-test-refused
title: The kubelet refused a root container that a test made on purpose
kind: noise
description: A security-context test starts a root container under a non-root policy, to see it refused.
workaround: None is needed. In any other namespace, the same message means that a pod's user is set wrongly.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - regex: 'security-context-test-\d+ .*runAsUser breaks non-root policy'
      - object: Event
        fields:
          involvedObject.namespace: {regex: 'security-context-test-\d'}
          message: {regex: 'runAsUser breaks non-root policy'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      ns/e2e-security-context-test-41 pod/explicit-root-uid Error: container's runAsUser breaks non-root policy
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: Failed
        involvedObject: {kind: Pod, name: explicit-root-uid, namespace: e2e-security-context-test-41}
        message: 'Error: container''s
          runAsUser breaks non-root
          policy'
  - name: an application's pod
    expect: no-match
    origin: built
    log: |
      ns/shop pod/cart-0 reason/Failed Error: container's runAsUser breaks non-root policy
