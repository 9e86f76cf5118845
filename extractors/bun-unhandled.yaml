# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: bun
failure: '^# Unhandled error between tests'
ends_before:
  - '^\((?:pass|fail|skip)\) '
  - '^\S+\.[cm]?[jt]sx?:$'
  - '^ *\d+ pass$'
reason:
  - '^error: (?P<text>.+)'
  - '^\w*(?:Error|Exception): .+'
examples:
  - name: a failure
    origin: real
    log: |
      # Unhandled error between tests
      -------------------------------
      error: Cannot find module './missing-prices' from '/shop/load.test.ts'
      -------------------------------
    failures:
      - {text: 'Cannot find module'}
