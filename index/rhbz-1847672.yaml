id: rhbz#1847672
title: The cluster-version operator does not apply changed probe settings in an upgrade
body: >-
  When the CVO reconciled a Deployment, it merged only the handler and initialDelaySeconds of a container's
  probe. Changes to periodSeconds and timeoutSeconds in a manifest therefore reached new installs and never
  an upgraded cluster, and nothing was logged. It was found when the longer readinessProbe timeout of
  etcd-quorum-guard was missing after upgrades. cluster-version-operator pull 383 fixed it.
fix_versions: [4.6.0]
url: https://bugzilla.redhat.com/show_bug.cgi?id=1847672
