# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: catch2
failure: '^(?P<test>\S+:\d+): FAILED:$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      cart.cpp:9: FAILED:
        REQUIRE( total() == 120 )
    failures:
      - {test: 'cart.cpp:9', text: 'REQUIRE'}
