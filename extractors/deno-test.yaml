# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: deno
failure:
  - '^(?P<test>.+?) => (?P<file>(?:\./|\.\./|https://|file:)\S+\.[cm]?[jt]sx?):(?P<line>\d+):\d+$'
  - '^(?P<test>\S+) \(uncaught error\)$'
heading: '^(?:ERRORS|FAILURES) *$'
ends_before: '^FAILURES$'
reason: '^error: (?P<text>.+)'
summary: '^FAILED \| .*\| (?P<count>\d+) failed'
examples:
  - name: a failure
    origin: real
    log: |2
       ERRORS

      charges the card => ./cart_test.ts:6:6
      error: TypeError: card has no number
          at charge (file:///shop/cart_test.ts:3:27)

       FAILURES

      charges the card => ./cart_test.ts:6:6

      FAILED | 2 passed | 1 failed (62ms)
    failures:
      - {test: 'charges the card', text: 'card has no number', source: './cart_test.ts:6'}
