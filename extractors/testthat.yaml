# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: testthat
failure: '^(?:(?:──|--) (?:\d+\. )?|\d+\. )(?:Failure|Error):? (?P<test>.*\S+\.[Rr][#:]\d.*?)[ ─-]*$'
extent: paragraph
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      ── Failure (test-cart.R:4:3): adds tax ──────────
      total(cart) not equal to 120.
    failures:
      - {test: '(test-cart.R:4:3): adds tax', text: 'not equal'}
