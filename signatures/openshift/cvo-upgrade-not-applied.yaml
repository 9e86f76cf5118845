# yaml-language-server: $schema=../../docs/schemas/signature.json
id: cvo-upgrade-not-applied
title: An upgrade did not apply the quorum guard's new probe timings
kind: cause
bugs: rhbz#1847672
labels: upgrade
fixed_in: 4.6.0
description: >-
  The cluster-version operator copied only a probe's handler and initialDelaySeconds to the cluster. An
  upgraded cluster therefore has the new delay of 5 beside the old period of 10 and timeout of 1, where a
  new install has 5, 5 and 3. Nothing is logged; the Deployment itself is the evidence.
workaround: >-
  Upgrade to 4.6.0 or later. Until then, set periodSeconds to 5 and timeoutSeconds to 3 on the guard
  container of the etcd-quorum-guard Deployment.
references: https://github.com/openshift/cluster-version-operator/pull/383
match:
  - object: Deployment
    fields:
      metadata.name: etcd-quorum-guard
      spec.template.spec.containers.readinessProbe.initialDelaySeconds: 5
      spec.template.spec.containers.readinessProbe.periodSeconds: 10
      spec.template.spec.containers.readinessProbe.timeoutSeconds: 1
    # Each field alone may hold in a different container.
    where: >-
      self.object.spec.template.spec.containers.exists(c, c.name == 'guard' && has(c.readinessProbe)
      && has(c.readinessProbe.initialDelaySeconds) && c.readinessProbe.initialDelaySeconds == 5
      && c.readinessProbe.periodSeconds == 10 && c.readinessProbe.timeoutSeconds == 1)
  - object: ClusterVersion
    where: has(self.object.status) && has(self.object.status.history) && size(self.object.status.history) >= 2
examples:
  - name: an upgraded cluster with the half-applied probe
    expect: match
    origin: built
    files:
      deployment.yaml: &half-applied |
        kind: Deployment
        metadata: {name: etcd-quorum-guard}
        spec: {template: {spec: {containers: [{name: guard, readinessProbe: {initialDelaySeconds: 5, periodSeconds: 10, timeoutSeconds: 1}}]}}}
      version.yaml: &upgraded |
        {kind: ClusterVersion, status: {history: [{version: 4.6.0-fc.0}, {version: 4.5.2}]}}
  - name: a cluster that was never upgraded
    expect: no-match
    origin: built
    files:
      deployment.yaml: *half-applied
      version.yaml: '{kind: ClusterVersion, status: {history: [{version: 4.6.0-fc.0}]}}'
  - name: the upgrade applied the whole probe
    expect: no-match
    origin: built
    files:
      deployment.yaml: |
        kind: Deployment
        metadata: {name: etcd-quorum-guard}
        spec: {template: {spec: {containers: [{name: guard, readinessProbe: {initialDelaySeconds: 5, periodSeconds: 5, timeoutSeconds: 3}}]}}}
      version.yaml: *upgraded
  - name: the probe from before the fix
    expect: no-match
    origin: built
    files:
      deployment.yaml: |
        kind: Deployment
        metadata: {name: etcd-quorum-guard}
        spec: {template: {spec: {containers: [{name: guard, readinessProbe: {periodSeconds: 10, timeoutSeconds: 1}}]}}}
      version.yaml: *upgraded
