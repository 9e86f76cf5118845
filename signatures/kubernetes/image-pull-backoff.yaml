# yaml-language-server: $schema=../../docs/schemas/signature.json
id: image-pull-backoff
title: A pod could not pull its image
kind: symptom
labels: [kubernetes, registry]
description: >-
  The kubelet failed to pull an image and is waiting to try again. It often succeeds later, and some tests
  use a bad image on purpose.
workaround: >-
  Read the pod's "Failed to pull image" event, which tells a wrong name from a missing pull secret or a
  registry fault.
references:
  - https://github.com/kubernetes/kubernetes/issues/119891
  - https://github.com/kubernetes/kubernetes/issues/66828
match:
  - any:
      - regex: 'Back-off pulling image \\*"'
      - regex: '[Rr]eason\\*"?: *\\*"?(?:ImagePullBackOff|ErrImagePull)\b'
      - regex: '\d+/\d+ +(?:Init:)?(?:ImagePullBackOff|ErrImagePull) +\d'
examples:
  - name: kubectl get pods
    expect: match
    origin: real
    log: |
      my_pod_2  0/1       ImagePullBackOff   0          39m
  - name: an event
    expect: match
    origin: built
    log: |
      Normal  BackOff  4m55s (x12 over 10m)  kubelet  Back-off pulling image "registry.example.com/app:1.2"
  - name: a crash loop, and a test's name
    expect: no-match
    origin: built
    log: |
      Warning  BackOff  2m  kubelet  Back-off restarting failed container
      passed: (1.2s) "pods should not be in ImagePullBackOff"
