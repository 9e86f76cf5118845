# yaml-language-server: $schema=../../docs/schemas/signature.json
id: assisted-disk-cleanup-failed
title: The assisted installer could not clean the installation disk
kind: symptom
labels: [install, disk]
description: >-
  It failed to remove what an earlier system left on the disk. Newer versions go on, and may then fail to write
  the image.
workaround: If the install fails, remove the old LVM volumes and RAID members, wipe the disk and start again.
references:
  - https://github.com/openshift-assisted/assisted-installer-deployment/blob/00dd8a5bd72506be23c077cc4983f0e54a0c887b/tools/add_triage_signature.py
match:
  - regex: 'failed to prepare install device \S+, err '
examples:
  - name: the installer's log
    expect: match
    origin: built
    log: |
      level=error msg="failed to prepare install device /dev/sda, err exit status 5"
  - name: the disk is clean
    expect: no-match
    origin: built
    log: |
      level=info msg="Finished cleaning up device /dev/sda"
