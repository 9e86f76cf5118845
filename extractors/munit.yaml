# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: munit
failure: '^==> X (?P<test>.+?) +[\d.]+s (?P<text>.+)'
ends_before: '^(?: +\+ |\[\w+\] |==> |[\w.]+:$)'
examples:
  - name: a failure
    origin: built
    log: |
      ==> X shop.CartSuite.adds tax  0.001s java.lang.IllegalStateException: no rate
          at shop.Cart.total(Cart.scala:21)
        + adds an item 0.001s
    failures:
      - {test: 'shop.CartSuite.adds tax', text: 'no rate'}
