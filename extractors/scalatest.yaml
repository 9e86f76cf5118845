# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: scalatest
failure: '^- (?P<test>.+) \*\*\* FAILED \*\*\*'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      [info] - should apply the discount *** FAILED ***
      [info]   95 did not equal 90 (CartSpec.scala:14)
      [info] - should add an item
    failures:
      - {test: 'should apply the discount', text: '95 did not equal 90'}
