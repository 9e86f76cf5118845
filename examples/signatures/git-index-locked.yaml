id: git-index-locked
title: A leftover index.lock stopped the checkout
kind: cause
bugs: [SHOP-27]
labels: [git]
description: A git process was killed in a reused workspace, and its lock file stayed behind.
workaround: Delete .git/index.lock on that runner, or clean its workspace.
match:
  - name: locked
    regex: 'fatal: Unable to create ''.*/index\.lock'': File exists'
  - not:
      text: HEAD is now at
      after: locked
      same: file
examples:
  - name: the checkout fails
    expect: match
    origin: built
    log: |
      fatal: Unable to create '/builds/runner-7/shop/.git/index.lock': File exists.
  - name: the second attempt works
    expect: no-match
    origin: built
    log: |
      fatal: Unable to create '/builds/runner-2/shop/.git/index.lock': File exists.
      HEAD is now at 9c41d07 Round prices once
