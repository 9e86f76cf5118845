# yaml-language-server: $schema=../../docs/schemas/signature.json
id: response-body-not-decodable
title: A Kubernetes client could not read an error response as a Status
kind: noise
description: >-
  At high verbosity, client-go notes each failed response that is no API object. kubeadm logs many while it polls
  a starting API server.
workaround: None is needed. If the request fails for good, a later line gives the real error.
references:
  - https://github.com/kubevirt/ci-health/blob/33b9bb5490bd544a717eddd452dda1a37dcd2f35/pkg/ci-failures/categorize.go
  - https://github.com/kubevirt/ci-health/blob/4c2c5231dc198e0fedeb74936aa47df03e9ac93b/pkg/ci-failures/categorize_test.go
match:
  - text: 'ody was not decodable (unable to check for Status)'
examples:
  - name: a health poll
    expect: match
    origin: built
    log: |
      I0302 10:00:00.000000 241 request.go:1500] "Body was not decodable (unable to check for Status)"
  - name: a body that broke off
    expect: no-match
    origin: built
    log: |
      E0302 10:00:00.000000 241 request.go:1100] Unexpected error when reading response body: unexpected EOF
