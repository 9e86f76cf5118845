# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: behave
failure: '^ +(?P<file>\S+\.feature):(?P<line>\d+)  (?P<test>\S.*)'
heading: '^(?:Failing|Errored) scenarios:$'
summary: '^\d+ steps? passed, \d+ failed'
examples:
  - name: a failure
    origin: real
    log: |
      Failing scenarios:
        features/cart.feature:8  Applies the discount
    failures:
      - {test: 'Applies the discount'}
