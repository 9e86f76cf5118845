# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: ert
failure: '^Test (?P<test>\S+) condition:$'
extent: indented
reason: '^\((?:\(|[^e]|e[^r]|error).+'
examples:
  - name: a failure
    origin: built
    log: |
      Test cart-adds-tax condition:
          (ert-test-failed
           ((should (= (cart-total) 120))))
         FAILED  2/5  cart-adds-tax
    failures:
      - {test: 'cart-adds-tax', text: 'should'}
