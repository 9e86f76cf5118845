# yaml-language-server: $schema=../../docs/schemas/signature.json
id: release-image-pull-failed
title: The bootstrap host could not pull the release image
kind: symptom
labels: [install, registry]
description: The host tries again without end, and the install cannot start until it succeeds.
workaround: Read podman's error just above. Check the pull secret, the mirror's certificate, the proxy and DNS.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
  - https://github.com/openshift/installer/blob/02ea3f80018d9cf2c948171f7f0bef83bc9d729a/data/data/bootstrap/files/usr/local/bin/release-image-download.sh.template
match:
  - regex: 'release-image-download\S* Pull failed\. Retrying '
examples:
  - name: the journal
    expect: match
    origin: built
    log: |
      Mar 02 10:00:00 boot release-image-download.sh[1650]: Pull failed. Retrying registry.example.com/release:4.16...
  - name: the pull begins
    expect: no-match
    origin: built
    log: |
      Mar 02 10:00:00 boot release-image-download.sh[1650]: Pulling registry.example.com/release:4.16...
