# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: dart test
failure: '^\d\d:\d\d \+\d+[ ~\d-]*: (?P<test>.+) \[E\]$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      00:01 +1 -1: cart adds tax [E]
        Expected: <120>
          Actual: <100>
    failures:
      - {test: 'cart adds tax', text: 'Expected: <120>'}
