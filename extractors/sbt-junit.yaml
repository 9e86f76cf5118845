# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: sbt
failure: '^\[error\] Test (?P<test>\S+) failed: (?P<text>.+?)(?:, took [\d.]+ sec)?$'
continues: '^\[error\] (?: +at | +\.\.\.|Caused by: )'
summary:
  - '^\[error\] (?:Failed|Error): Total \d+, Failed (?P<count>\d+)'
  - 'sbt\.TestsFailedException: Tests unsuccessful'
examples:
  - name: a failure
    origin: built
    log: |
      [error] Test shop.CartTest.addsTax failed: java.lang.AssertionError: expected:<120> but was:<100>, took 0.004 sec
      [error]     at shop.CartTest.addsTax(CartTest.scala:12)
      [error] Failed: Total 4, Failed 1, Errors 0, Passed 3
    failures:
      - {test: 'shop.CartTest.addsTax', text: 'expected:<120>'}
