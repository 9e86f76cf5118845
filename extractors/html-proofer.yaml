# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: html-proofer
kind: code
failure: '^\* +(?P<text>(?:External link \S+ failed|internally linking to|internal (?:image|script) \S+ does not exist|linking to internal hash|image \S+ does not have an alt).*)'
examples:
  - name: a failure
    origin: built
    log: |
      - ./_site/index.html
        *  internally linking to /prices, which does not exist (line 12)
    failures:
      - {text: 'internally linking'}
