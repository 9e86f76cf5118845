id: rhbz#1917187
title: dhclient.conf on vSphere masters has a prepend line without a name server
body: >-
  On OpenShift 4.5, a machine-config-operator template for vSphere control-plane nodes is rendered with an
  empty DNS address. /etc/dhcp/dhclient.conf then holds "prepend domain-name-servers ;", and dhclient
  reports "line 2: semicolon expected" in the journal. The file no longer exists in 4.6. The fix for 4.5,
  machine-config-operator pull 2336, was never merged.
version: '4.5'
url: https://bugzilla.redhat.com/show_bug.cgi?id=1917187
