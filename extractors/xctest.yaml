# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: xctest
failure:
  - '^(?P<file>.+?):(?P<line>\d+): error: -\[(?P<test>.+?)\] : (?P<text>.+)'
  - '^(?P<file>.+\.swift):(?P<line>\d+): error: (?P<test>\w+\.test\w*) : (?P<text>.+)'
  - '^Test [Cc]ase ''(?P<test>.+?)'' failed on '''
examples:
  - name: several failures
    origin: built
    log: |
      /shop/CartTests.swift:9: error: -[ShopTests.CartTests testTax] : XCTAssertEqual failed: ("100") is not equal to ("120")
      /shop/TillTests.swift:4: error: TillTests.testOpens : XCTAssertTrue failed
      Test case 'StockTests.testCounts()' failed on 'Clone 1 of iPhone 16 - Shop (812)' (0.120 seconds)
    failures:
      - {test: 'ShopTests.CartTests testTax', text: 'XCTAssertEqual'}
      - {test: 'TillTests.testOpens'}
      - {test: 'StockTests.testCounts()'}
