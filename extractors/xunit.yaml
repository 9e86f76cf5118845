# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: xunit
failure: '^(?P<test>[\w.]+(?:\(.*\))?) \[FAIL\]$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      Shop.CartTests.AddsTax [FAIL]
        Assert.Equal() Failure
    failures:
      - {test: 'Shop.CartTests.AddsTax', text: 'Assert.Equal'}
