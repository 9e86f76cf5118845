# yaml-language-server: $schema=../docs/schemas/signature.json
# Before 8.1, -W stops at the first warning.
extractor: sphinx
kind: code
failure: '^Warning, treated as error:$'
extent: paragraph
reason: '^(?:(?P<file>[^\s:]+):(?P<line>\d+):)?(?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      Warning, treated as error:
      /shop/docs/index.rst:8:undefined label: 'checkout'
    failures:
      - {text: 'undefined label', source: '/shop/docs/index.rst:8'}
