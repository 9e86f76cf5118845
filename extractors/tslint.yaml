# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: tslint
kind: code
failure:
  - '^ERROR: (?:\([\w-]+\) )?(?P<file>\S+\.tsx?)[\[:](?P<line>\d+)(?:, \d+\]:|:\d+ -) (?P<text>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      ERROR: src/cart.ts[7, 12]: Missing semicolon
    failures:
      - {text: 'semicolon', source: 'src/cart.ts:7'}
