# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: make
kind: error
failure: '\*\*\* (?:No rule to make|No targets|missing separator)'
examples:
  - name: a failure
    origin: built
    log: |
      make: *** No rule to make target 'all'.  Stop.
    failures:
      - {text: 'No rule'}
