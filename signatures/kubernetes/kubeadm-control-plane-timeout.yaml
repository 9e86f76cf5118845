# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubeadm-control-plane-timeout
title: kubeadm gave up waiting for the control plane
kind: symptom
labels: kubernetes
description: >-
  The kubelet or a control-plane pod did not get healthy in time. This says where the setup stopped, and not why.
workaround: Read the kubelet's journal, then the logs of the exited containers that `crictl ps -a` lists.
references:
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - text: 'error execution phase wait-control-plane: '
examples:
  - name: kubeadm init
    expect: match
    origin: built
    log: |
      error: error execution phase wait-control-plane: failed while waiting for the control plane to start
  - name: the wait begins
    expect: no-match
    origin: built
    log: |
      [wait-control-plane] Waiting for the kubelet to boot up the control plane as static Pods
