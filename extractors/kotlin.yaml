# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: kotlin
kind: code
failure:
  - '^e: file://(?P<file>\S+?):(?P<line>\d+):\d+:? *(?P<text>.+)'
  - '^e: (?P<file>\S+\.kt): \((?P<line>\d+), \d+\): (?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      e: file:///shop/src/Cart.kt:7:5 Unresolved reference 'tax'.
    failures:
      - {text: 'Unresolved', source: '/shop/src/Cart.kt:7'}
