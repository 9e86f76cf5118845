# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: rustfmt
kind: code
failure: '^Diff in (?P<file>.+\.rs)(?::| at line )(?P<line>\d+):$'
continues: '^[ +-]'
examples:
  - name: a failure
    origin: built
    log: |
      Diff in /shop/src/cart.rs:3:
      -fn total( ) {}
      +fn total() {}
    failures:
      - {source: '/shop/src/cart.rs:3'}
