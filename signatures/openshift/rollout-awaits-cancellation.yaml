# yaml-language-server: $schema=../../docs/schemas/signature.json
id: rollout-awaits-cancellation
title: A DeploymentConfig waited for its older rollouts to be cancelled
kind: noise
description: >-
  A new rollout starts only when the earlier ones have stopped. Tests that cancel rollouts repeat this event.
workaround: None is needed, unless the new version never starts. Then look for a deployer pod that does not end.
references:
  - https://github.com/openshift/origin/blob/1536844b32455086b8d0053ab582f53e91cd3978/pkg/monitortestlibrary/pathologicaleventlibrary/duplicated_event_patterns.go
match:
  - any:
      - text: 'awaiting cancellation of older running deployments'
      - object: Event
        fields:
          message: {regex: 'awaiting cancellation of older running deployments'}
examples:
  - name: a line in a log
    expect: match
    origin: built
    log: |
      reason/DeploymentAwaitingCancellation Deployment of version 4 awaiting cancellation of older running deployments
  - name: an Event whose message is folded
    expect: match
    origin: built
    files:
      events.yaml: |
        kind: Event
        reason: DeploymentAwaitingCancellation
        involvedObject: {kind: DeploymentConfig, name: cart, namespace: shop}
        message: 'Deployment of version 4 awaiting
          cancellation of older running deployments'
  - name: a rollout that failed
    expect: no-match
    origin: built
    log: |
      error: update acceptor rejected cart-4: pods for rc "cart-4" took longer than 600 seconds to become available
