id: rhbz#2090628
title: A promoted etcd voting member is sometimes missing from the etcd-endpoints ConfigMap
body: >-
  When the control plane is scaled up, cluster-etcd-operator promotes the learner on the new machine to a
  voting member, but now and then its address is not written to the etcd-endpoints ConfigMap. The member
  removal controller counts members there, sees none to spare, and so the old machine is never deleted. The
  vertical scaling test then fails with "unexpected number of voting members in the
  openshift-etcd/etcd-endpoints cm". The bug was closed as a duplicate of one that its thread does not name.
created: 2022-05-26T07:29:55Z
closed: 2022-07-20T11:22:31Z
status: CLOSED
resolution: DUPLICATE
component: Etcd
version: '4.11'
url: https://bugzilla.redhat.com/show_bug.cgi?id=2090628
