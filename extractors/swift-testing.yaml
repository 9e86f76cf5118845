# yaml-language-server: $schema=../docs/schemas/signature.json
# Each system has its own symbols.
extractor: swift testing
failure:
  - '^\S* *Test (?P<test>.+?) recorded an issue(?: with .+?)?(?: at (?P<file>\S+):(?P<line>\d+):\d+)?: (?P<text>.+)'
  - '^\S* *Test (?P<test>\w+\(\S*\)|".+")(?: with \d+ test cases?)? failed after '
continues: '^[↳→±\x{100135}] '
summary: 'Test run with \d+ tests?(?: in \d+ suites?)? failed after '
examples:
  - name: a failure
    origin: built
    log: |
      ✘ Test rounds() recorded a known issue at CartTests.swift:12:7: Expectation failed: (cents → 99) == 100
      ✘ Test addsTax() recorded an issue at CartTests.swift:24:5: Expectation failed: (total → 100) == 120
      ✘ Test addsTax() failed after 0.002 seconds with 1 issue.
      ✘ Test run with 2 tests failed after 0.003 seconds with 2 issues (including 1 known issue).
    failures:
      - {test: 'addsTax()', text: '(total → 100)', source: 'CartTests.swift:24'}
