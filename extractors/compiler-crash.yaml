# yaml-language-server: $schema=../docs/schemas/signature.json
# This is no verdict on the code, so it must not stand for the compile errors beside it.
extractor: compiler
kind: crash
failure:
  - 'internal compiler error'
  - 'Killed signal terminated'
extent: indented
examples:
  - name: a failure
    origin: built
    log: |
      cart.c:4:1: internal compiler error: Segmentation fault
    failures:
      - {text: 'internal compiler error'}
