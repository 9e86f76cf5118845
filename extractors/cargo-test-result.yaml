# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: cargo test
failure: '^test (?P<test>.+?)(?: - should panic)? \.\.\. FAILED'
examples:
  - name: a failure
    origin: built
    log: |
      test cart::adds_tax ... FAILED
    failures:
      - {test: 'cart::adds_tax'}
