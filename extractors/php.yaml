# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: php
kind: crash
failure: '^(?:PHP )?(?:Fatal|Parse) error: +(?P<text>.+) in (?P<file>\S+\.php)(?::| on line )(?P<line>\d+)'
continues: '^(?:#|Stack trace:|thrown in )'
examples:
  - name: a failure
    origin: built
    log: |
      PHP Fatal error:  Uncaught Error: Class "Tax" not found in /shop/cart.php:7
      Stack trace:
      #0 {main}
    failures:
      - {text: 'Class "Tax"', source: '/shop/cart.php:7'}
