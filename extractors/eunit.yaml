# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: eunit
failure: '^(?P<test>\S.*?)\.\.\.\*failed\*$'
extent: paragraph
reason: '^\*\*(?P<text>\w+:.+)'
examples:
  - name: a failure
    origin: built
    log: |
      cart_tests: adds_tax_test...*failed*
      in function cart_tests:adds_tax_test/0 (test/cart_tests.erl, line 7)
      **error:{assertEqual,[{expected,120},{value,100}]}
    failures:
      - {test: 'cart_tests: adds_tax_test', text: 'assertEqual'}
