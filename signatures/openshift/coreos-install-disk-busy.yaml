# yaml-language-server: $schema=../../docs/schemas/signature.json
id: coreos-install-disk-busy
title: coreos-installer refused a disk that is in use
kind: cause
labels: [install, disk]
description: >-
  A partition of the target disk is mounted, or is held by LVM or RAID. Often the machine booted from that very
  disk.
workaround: >-
  Boot from the live image. Unmount or deactivate the partitions that the output lists, or choose another disk.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
  - https://github.com/coreos/coreos-installer/issues/803
  - https://github.com/coreos/coreos-installer/issues/1296
retold_as: '^\s*found busy partitions$'
match:
  - name: refused
    message: 'Error: checking for exclusive access to /dev/'
  - not: {message: 'Install complete\.', after: refused, same: file}
examples:
  - name: the machine booted from the disk
    expect: match
    origin: real
    log: |
      Partitions in use on /dev/vda:
          /dev/vda3 mounted on /boot
          /dev/vda4 mounted on /sysroot
      Error: checking for exclusive access to /dev/vda

      Caused by:
          found busy partitions
  - name: a second attempt works
    expect: no-match
    origin: built
    log: |
      Error: checking for exclusive access to /dev/vda
      Install complete.
