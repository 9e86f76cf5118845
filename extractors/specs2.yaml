# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: specs2
failure: '^\[error\] +[x!] (?P<test>\w.+)'
heading: '^\[info\] '
continues: '^\[error\] (?: +\S|[\w.$]+\(\S+:\d+\)$)'
reason: '^\[error\] +(?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      [info] A cart should
      [error]   x apply the discount
      [error]    95 != 90 (CartSpec.scala:12)
    failures:
      - {test: 'apply the discount', text: '95 != 90'}
