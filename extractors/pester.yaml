# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: pester
failure: '^ * \[-\] (?P<test>.+?) [\d.]+m?s(?: \([\d.]+m?s\|[\d.]+m?s\))?$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      Describing Cart
        [-] adds tax 42ms (38ms|4ms)
         Expected 120, but got 100.
    failures:
      - {test: 'adds tax', text: 'Expected 120'}
