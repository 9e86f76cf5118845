id: rhbz#1883521
title: An upgrade stalls on the quorum guard after a master gets a new DHCP address
body: >-
  In an upgrade from 4.5 to 4.6 on vSphere, the first master came back from its reboot with a different IP
  address from the DHCP server. etcd's TLS certificates name the old address, so peers rejected its
  connections ("does not match any of DNSNames"), and their health checks could not connect ("no route to
  host"). Its etcd-quorum-guard pod stayed unready, so the machine-config-daemon could not drain the next
  master: evicting the guard would violate the pod's disruption budget. The journal shows dhclient bound to
  two addresses on one node. The bug was twice marked as a duplicate of OVS and OVN upgrade bugs, both times
  wrongly. With static reservations for the control-plane nodes, the upgrade succeeds.
url: https://bugzilla.redhat.com/show_bug.cgi?id=1883521
