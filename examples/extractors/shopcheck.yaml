extractor: shopcheck
failure: '^(?P<test>\w+) did not hold: (?P<text>.+)$'
extent: indented
passed: '^\w+ has held$'
summary: '^Checked \d+, (?P<count>\d+) amiss$'
examples:
  - name: one check fails
    origin: built
    log: |
      total has held
      stock did not hold: 3 pears are missing
      Checked 2, 1 amiss
    failures:
      - {test: stock, text: 3 pears are missing}
