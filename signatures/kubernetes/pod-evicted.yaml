# yaml-language-server: $schema=../../docs/schemas/signature.json
id: pod-evicted
title: The kubelet evicted a pod for lack of disk or memory
kind: symptom
labels: kubernetes
description: >-
  The node ran short of a resource, or the pod went over its own storage limit. The evicted pod is not
  always the one that used the resource up.
workaround: >-
  The message names the resource. Give pods requests that match what they use, or give the nodes more of it.
references:
  - https://github.com/kubernetes/kubernetes/issues/91600
  - https://github.com/elastic/cloud-on-k8s/issues/8565
match:
  - any:
      - regex: 'The node was low on resource: \[?\w'
      - text: 'Pod ephemeral local storage usage exceeds the total limit'
examples:
  - name: kubectl describe
    expect: match
    origin: real
    log: |
      Reason:         Evicted
      Message:        The node was low on resource: ephemeral-storage. Container app was using 34260Ki, which exceeds its request of 0.
  - name: a drain
    expect: no-match
    origin: built
    log: |
      evicting pod default/web-74464f6b98-2kj6g
