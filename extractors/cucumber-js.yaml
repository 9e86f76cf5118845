# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: cucumber
failure: '^\d+\) Scenario: (?P<test>.+?) (?:\(attempt \d+\) )?# (?P<file>\S+\.feature):(?P<line>\d+)$'
extent: indented
reason: '^ {7}(?P<text>\S.*)'
passed: '^\d+\) Scenario: .* \(attempt \d+, retried\) #'
summary: '^\d+ (?:scenario|step)s? \(\d+ failed'
examples:
  - name: a failure
    origin: real
    log: |
      1) Scenario: Charges the card # features/cart.feature:12
         ✖ When I pay by card # features/steps.js:5
             TypeError: card has no number

      2 scenarios (1 failed, 1 passed)
    failures:
      - {test: 'Charges the card', text: 'card has no number', source: 'features/cart.feature:12'}
