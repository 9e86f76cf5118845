# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: sbt
kind: code
failure: '^\[error\] -- (?:\[E\d+\] )?(?P<text>[\w ]*Error): (?P<file>\S+):(?P<line>\d+):\d+'
continues: '^\[error\] +\d* *\|'
reason: '^\[error\] +\| *(?P<text>[^\s^].*)'
examples:
  - name: a failure
    origin: built
    log: |
      [error] -- [E006] Not Found Error: /shop/src/Cart.scala:8:19
      [error] 8 |  def total: Int = tax
      [error]   |                   ^^^
      [error]   |                   Not found: tax
    failures:
      - {text: 'Not found: tax', source: '/shop/src/Cart.scala:8'}
