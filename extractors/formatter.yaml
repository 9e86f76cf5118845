# yaml-language-server: $schema=../docs/schemas/signature.json
# Black, Ruff and isort.
extractor: formatter
kind: code
failure:
  - '^[Ww]ould reformat:? (?P<file>.+)'
  - '^ERROR: (?P<file>.+) Imports are incorrectly sorted'
examples:
  - name: a failure
    origin: built
    log: |
      would reformat /shop/cart.py
    failures:
      - {source: '/shop/cart.py:1'}
