# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: phpcs
kind: code
failure: '^\d+ \| ERROR +\| (?:\[[ x]\] )?(?P<text>.+)'
heading: '^FILE: (?P<file>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      FILE: /shop/src/Cart.php
       12 | ERROR | [x] Expected 1 space after IF keyword; 0 found
    failures:
      - {text: 'Expected 1 space'}
