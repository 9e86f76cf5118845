# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: cucumber
failure: '^cucumber (?:-p \S+ )?(?P<file>\S+\.feature):(?P<line>\d+) # Scenario(?: Outline)?: (?P<test>.+?)(?:, Examples \(#\d+\))?$'
examples:
  - name: a failure
    origin: real
    log: |
      cucumber features/cart.feature:33 # Scenario Outline: Adds VAT, Examples (#1)
    failures:
      - {test: 'Adds VAT'}
