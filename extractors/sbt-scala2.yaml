# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: sbt
kind: code
failure: '^\[error\] (?P<file>/\S+\.(?:scala|java)):(?P<line>\d+):(?:\d+:)? (?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      [error] /shop/src/Cart.scala:8:19: type mismatch;
    failures:
      - {text: 'type mismatch', source: '/shop/src/Cart.scala:8'}
