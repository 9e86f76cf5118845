# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: cucumber
failure: '^ +(?P<text>.*\([A-Z][\w:]*(?:Error|Exception|NotFound)\))$'
heading: '^Scenario(?: Outline)?: (?P<test>.+?) +# (?P<file>\S+\.feature):(?P<line>\d+)$'
continues: '^\S+:\d+:in [`'']'
examples:
  - name: a failure
    origin: real
    log: |
      Scenario: Charges the card # features/cart.feature:12
        When I pay by card       # features/step_definitions/steps.rb:3
          card has no number (ArgumentError)
          features/cart.feature:13:in `When I pay by card'
    failures:
      - {test: 'Charges the card', text: 'card has no number'}
