# yaml-language-server: $schema=../../docs/schemas/signature.json
id: kubeadm-token-not-signed
title: A joining node found no signature for its bootstrap token
kind: symptom
labels: kubernetes
description: >-
  The controller manager signs cluster-info for each valid token. kubeadm tries again, so a few are normal on a
  new cluster.
workaround: >-
  If the join fails, the token is wrong or expired, or the controller manager is down. Make one with `kubeadm
  token create`.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - text: 'could not find a JWS signature in the cluster-info ConfigMap'
examples:
  - name: kubeadm join
    expect: match
    origin: built
    log: |
      [discovery] Retrying due to error: could not find a JWS signature in the cluster-info ConfigMap for token ID
  - name: the signature is there
    expect: no-match
    origin: built
    log: |
      [discovery] Cluster info signature and contents are valid
