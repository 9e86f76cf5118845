# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: sphinx
kind: crash
failure: '^(?:Extension|Configuration|Theme|Application|Sphinx) error!$'
ends_before: '^Please also report this if'
reason: '^[\w.]+(?:Error|Exception): .+'
examples:
  - name: a failure
    origin: real
    log: |
      Extension error!

      Traceback
      =========

          sphinx.errors.ExtensionError: Could not import extension shop_prices

      The full traceback has been saved in:
    failures:
      - {text: 'Could not import'}
