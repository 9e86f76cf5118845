# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: compiler
kind: code
failure:
  - '^❌ (?P<file>/.+?):(?P<line>\d+):\d+: (?P<text>.+)'
  - '^❌  (?P<file>/.+?):(?P<line>\d+):\d+: (?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      ❌  /shop/Cart.swift:7:5: cannot find 'tax' in scope
    failures:
      - {text: 'cannot find', source: '/shop/Cart.swift:7'}
