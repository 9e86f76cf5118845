<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="openshift-tests">
  <testcase name="[sig-cli] oc can list pods"/>
  <testcase name="[sig-network] services serve endpoints"/>
  <testcase name="[sig-etcd] etcd is able to vertically scale up and down with a single node">
    <failure>fail [vertical_scaling.go:81]: timed out waiting for the condition</failure>
    <system-out>unexpected number of voting members in the openshift-etcd/etcd-endpoints cm, expected exactly 4, got: 3</system-out>
  </testcase>
  <testcase name="[sig-storage] a volume survives a restart">
    <failure>fail [volumes.go:212]: ledger of volume pvc-3f2a9c81d0 is corrupt at offset 4096</failure>
  </testcase>
</testsuite>
