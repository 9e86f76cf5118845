id: rhbz#1874696
title: Open vSwitch runs in the ovs pod although the host already runs it
body: >-
  From OpenShift 4.6, systemd starts Open vSwitch on each host, and the openvswitch container of the ovs pod
  in openshift-sdn should detect that and stand by. The check could fail, so the pod printed "openvswitch is
  running in container" and started a second ovs-vswitchd on the same node. The two copies disturb each
  other and the pod network, and can segfault. cluster-network-operator pull 785 fixed it.
fix_versions: [4.6.0]
url: https://bugzilla.redhat.com/show_bug.cgi?id=1874696
