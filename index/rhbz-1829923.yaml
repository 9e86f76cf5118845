id: rhbz#1829923
title: etcd-quorum-guard pods fail their readiness probes although etcd is healthy
body: >-
  CI runs of installs and upgrades show Unhealthy events from the kubelet for etcd-quorum-guard pods, which
  were first noticed beside controllers that lost their leader election. Two faults look alike. "Readiness
  probe failed" with no further message comes from guard pods that start before the etcd pods during
  bootstrap, and is harmless. "Readiness probe failed: command timed out" comes from a probe that allowed
  one second while its curl allowed two; machine-config-operator pull 1818 lengthened it. The etcd log of
  the same minutes holds only slow read-only range requests and rejected connections with error EOF, neither
  of which is the cause.
status: CLOSED
resolution: ERRATA
fix_versions: [4.6.0]
url: https://bugzilla.redhat.com/show_bug.cgi?id=1829923
