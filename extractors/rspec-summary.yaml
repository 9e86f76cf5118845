# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: rspec
failure: '^rspec \./(?P<suite>(?P<file>\S+?)):(?P<line>\d+) # (?P<test>.+)'
examples:
  - name: a failure
    origin: built
    log: |
      rspec ./spec/cart_spec.rb:4 # Cart adds tax
    failures:
      - {test: 'Cart adds tax', source: 'spec/cart_spec.rb:4'}
