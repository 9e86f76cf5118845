# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: tasty
failure: '^(?P<test>\S.*): + FAIL(?: \(.*\))?$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      Cart
        adds tax:  FAIL (0.01s)
          expected: 120
    failures:
      - {test: 'adds tax', text: 'expected: 120'}
