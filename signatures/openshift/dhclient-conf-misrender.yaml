# yaml-language-server: $schema=../../docs/schemas/signature.json
id: dhclient-conf-misrender
title: dhclient.conf was rendered without a name server
kind: cause
bugs: [rhbz#1917187, rhbz#1883521]
labels: network
applies: {platform: vsphere}
description: >-
  On vSphere masters of 4.5, a machine-config template fills in an empty DNS address, and dhclient cannot
  parse the line that results. The file is gone in 4.6. The signature has no version scope, because a
  cluster that is being upgraded still has the error in its journal.
workaround: >-
  Upgrade to 4.6, which removes the file. On 4.5, replace /etc/dhcp/dhclient.conf through a MachineConfig
  that leaves out the empty line.
references: https://github.com/openshift/machine-config-operator/pull/2336
match:
  - any:
      - text: prepend domain-name-servers ;
      - text: prepend%20domain-name-servers%20%3B
      - text: '/etc/dhcp/dhclient.conf line 2: semicolon expected.'
examples:
  - name: dhclient rejects the file
    expect: match
    origin: real
    log: 'Oct 13 15:30:39 master-0 dhclient[422208]: /etc/dhcp/dhclient.conf line 2: semicolon expected.'
  - name: the file itself
    expect: match
    origin: real
    log: prepend domain-name-servers ;
  - name: the file inside a MachineConfig
    expect: match
    origin: built
    log: 'source: data:,supersede%20domain-search%20%22example.com%22%3B%0Aprepend%20domain-name-servers%20%3B%0A'
  - name: another platform
    expect: no-match
    origin: built
    facts: {platform: AWS}
    log: 'dhclient[900]: /etc/dhcp/dhclient.conf line 2: semicolon expected.'
  - name: the template, Ignition writing the file, and other files' errors
    expect: no-match
    origin: built
    log: |
      prepend domain-name-servers {{ .Infra.Status.PlatformStatus.VSphere.NodeDNSIP }};
      ignition[1100]: INFO     : files: op(a): [started]  writing file "/etc/dhcp/dhclient.conf"
      dhclient[2400]: /var/lib/NetworkManager/dhclient-ens3.conf line 5: semicolon expected.
      dhcpd[700]: /etc/dhcp/dhcpd.conf line 2: semicolon expected.
