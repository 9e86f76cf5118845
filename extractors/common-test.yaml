# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: common_test
failure: '^(?P<test>\w+_SUITE:\S+) failed(?: on line \d+)?$'
continues: '^Reason: '
reason: '^Reason: (?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      cart_SUITE:adds_tax failed on line 21
      Reason: {badmatch,100}
    failures:
      - {test: 'cart_SUITE:adds_tax', text: 'badmatch'}
