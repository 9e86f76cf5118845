# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: pip
kind: error
failure: 'ERROR: (?:Could not find a version|Cannot install |THESE PACKAGES DO NOT)'
examples:
  - name: a failure
    origin: built
    log: |
      ERROR: Could not find a version that satisfies the requirement shop==9
    failures:
      - {text: 'Could not find'}
