# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: perl
failure: '(?P<text>#   Failed test ''?(?P<test>.*?)''?)$'
continues: '^#  '
examples:
  - name: a failure
    origin: built
    log: |
      #   Failed test 'adds tax'
      #   at t/cart.t line 7.
      #          got: '100'
    failures:
      - {test: 'adds tax', text: 'Failed test'}
