# yaml-language-server: $schema=../../docs/schemas/signature.json
id: etcd-voting-member-missing
title: A promoted etcd member never reached the etcd-endpoints ConfigMap
kind: cause
bugs: rhbz#2090628
labels: etcd
description: >-
  After a control-plane machine is added, its etcd member becomes a voter but is not written to
  etcd-endpoints, so the old machine is never removed and the scaling test times out. Passing runs print
  the same line while they wait. The test must have failed with fewer members than it expected, and must
  not have gone on to wait for the scale-down.
workaround: >-
  Compare `etcdctl member list` with the etcd-endpoints ConfigMap in openshift-etcd. The fault is
  intermittent, so another run usually passes.
references: https://bugzilla.redhat.com/show_bug.cgi?id=2090628
match:
  - test: etcd is able to vertically scale up and down with a single node
  - name: waiting
    regex: &members 'unexpected number of voting members in the openshift-etcd/etcd-endpoints cm, expected exactly (?<expected>\d+), got: (?<got>\d+)'
    same: test
    where: int(self.got) < int(self.expected)
  - not:
      regex: *members
      same: test
      after: waiting
      where: int(self.got) > int(self.expected)
examples:
  - name: the test gave up waiting for the fourth member
    expect: match
    origin: built
    files:
      junit.xml: |
        <testsuite><testcase name="etcd is able to vertically scale up and down with a single node"><failure>
        unexpected number of voting members in the openshift-etcd/etcd-endpoints cm, expected exactly 4, got: 3
        </failure></testcase></testsuite>
  - name: the test waited and passed
    expect: no-match
    origin: built
    files:
      junit.xml: |
        <testsuite><testcase name="etcd is able to vertically scale up and down with a single node"><system-out>
        unexpected number of voting members in the openshift-etcd/etcd-endpoints cm, expected exactly 4, got: 3
        </system-out></testcase></testsuite>
  - name: the scale-up ended, and the scale-down failed
    expect: no-match
    origin: built
    files:
      junit.xml: |
        <testsuite><testcase name="etcd is able to vertically scale up and down with a single node"><failure>
        unexpected number of voting members in the openshift-etcd/etcd-endpoints cm, expected exactly 4, got: 3
        unexpected number of voting members in the openshift-etcd/etcd-endpoints cm, expected exactly 3, got: 4
        </failure></testcase></testsuite>
