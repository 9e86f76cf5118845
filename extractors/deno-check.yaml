# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: deno
kind: code
failure: '^(?:error: )?(?P<text>TS\d+ \[ERROR\]: .+)'
extent: paragraph
examples:
  - name: a failure
    origin: real
    log: |
      TS2304 [ERROR]: Cannot find name 'discount'.
      console.log(discount);
                  ~~~~~~~~
          at file:///shop/price.ts:2:13
    failures:
      - {text: 'Cannot find name'}
