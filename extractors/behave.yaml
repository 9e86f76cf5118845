# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: behave
failure:
  - '^ +(?:ASSERT FAILED|Assertion Failed): (?P<text>.+)'
  - '^ +Traceback \(most recent call last\):$'
heading: '^Scenario(?: Outline)?: (?P<test>.+?) +# (?P<file>\S+\.feature):(?P<line>\d+)$'
continues: '^ {4,}(?: +\S|[\w.]+(?:Error|Exception)\b)'
reason: '^[\w.]+(?:Error|Exception)\b.*'
examples:
  - name: several failures
    origin: real
    log: |
      Scenario: Applies the discount  # features/cart.feature:8
        Then the total is 90          # features/steps/cart.py:4
          ASSERT FAILED: expected 90, got 95

      Scenario: Charges the card  # features/cart.feature:12
        When I pay by card        # features/steps/cart.py:7
          Traceback (most recent call last):
            File "features/steps/cart.py", line 9, in pay
          ValueError: card has no number
    failures:
      - {test: 'Applies the discount', text: 'expected 90'}
      - {test: 'Charges the card', text: 'card has no number'}
