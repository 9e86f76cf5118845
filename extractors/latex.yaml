# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: latex
kind: code
failure: '^! (?P<text>(?:LaTeX Error|Package \S+ Error|Class \S+ Error|Undefined control sequence|Missing \S+ inserted|Emergency stop).*)'
continues: '^(?:l\.\d+ |<[\w* ]+>)'
examples:
  - name: a failure
    origin: built
    log: |
      ! Undefined control sequence.
      l.12 \pricelist
    failures:
      - {text: 'Undefined control'}
