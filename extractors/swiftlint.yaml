# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: swiftlint
kind: code
failure: '^(?P<file>.+?):(?P<line>\d+)(?::\d+)?: error: (?P<text>.+ Violation: .+ \(\w+\))$'
examples:
  - name: a failure
    origin: built
    log: |
      /shop/Stock.swift:7:1: warning: Trailing Whitespace Violation: Lines should not have trailing whitespace (trailing_whitespace)
      /shop/Cart.swift:14:26: error: Force Cast Violation: Force casts should be avoided (force_cast)
    failures:
      - {text: 'Force Cast', source: '/shop/Cart.swift:14'}
