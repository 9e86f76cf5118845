# yaml-language-server: $schema=../docs/schemas/signature.json
# The error stands above its test, and a time-out below.
extractor: bun
failure: '^\(fail\) (?P<test>.+?)(?: \[[\d.]+m?s\])?$'
continues: '^ +\^ '
starts_after:
  - '^\S+\.[cm]?[jt]sx?:$'
  - '^\((?:skip|todo)\) '
  - '^ +\^ \w'
  - '^\d+ tests? failed:$'
reason:
  - '^ +\^ (?P<text>\w.+)'
  - '^error: (?P<text>.+)'
  - '^\w*(?:Error|Exception): .+'
passed: '^\(pass\) '
summary: '^Ran \d+ tests? across \d+ files?'
examples:
  - name: several failures
    origin: real
    log: |
      cart.test.ts:
      error: stock service busy, retrying
      (pass) logs a retry [0.08ms]
      TypeError: card has no number
            at charge (/shop/cart.test.ts:2:64)
      (fail) charges the card [0.14ms]
      (fail) waits for stock [50.29ms]
        ^ this test timed out after 50ms.

       1 pass
       2 fail
    failures:
      - {test: 'charges the card', text: 'card has no number'}
      - {test: 'waits for stock', text: 'timed out'}
