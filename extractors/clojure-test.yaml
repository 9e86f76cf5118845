# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: clojure.test
failure: '^(?:FAIL|ERROR) in \((?P<test>\S+)\)'
extent: paragraph
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      FAIL in (adds-tax) (cart_test.clj:7)
      expected: (= 120 (total cart))
        actual: (not (= 120 100))
    failures:
      - {test: 'adds-tax', text: 'expected: (= 120'}
