# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: karma
failure: '^(?:\w*Chrom|Phantom|Firefox|Safari|Electron).*?\) (?P<test>.+) FAILED$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      Chrome Headless 120.0 (Linux x86_64) Cart adds tax FAILED
          Expected 100 to be 120.
    failures:
      - {test: 'Cart adds tax', text: 'Expected 100'}
