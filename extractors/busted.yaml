# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: busted
failure: '^(?:Failure|Error) (?:→|->) (?P<test>\S+\.lua @ \d+)'
extent: paragraph
reason: '^(?P<file>\S+\.lua):(?P<line>\d+): (?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      Failure → spec/cart_spec.lua @ 3
      cart adds tax
      spec/cart_spec.lua:4: Expected objects to be equal.
    failures:
      - {test: 'spec/cart_spec.lua @ 3', text: 'Expected objects'}
