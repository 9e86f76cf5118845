# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: exunit
failure: '^\d+\) (?P<test>(?:doc)?test .+ \(\S+\))$'
extent: indented
reason: '\S \S'
examples:
  - name: a failure
    origin: built
    log: |
      1) test adds tax (CartTest)
         test/cart_test.exs:5
         Assertion with == failed
    failures:
      - {test: 'test adds tax (CartTest)', text: 'Assertion with == failed'}
