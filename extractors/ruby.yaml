# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: ruby
kind: crash
failure: '^(?P<file>\S+):(?P<line>\d+):in [`''].*?'': (?P<text>.+ \([A-Z][\w:]+\))$'
continues: '^(?:from )?\S+:\d+:in [`'']'
examples:
  - name: a failure
    origin: built
    log: |
      cart.rb:3:in `total': no rate (ArgumentError)
          from cart.rb:9:in `<main>'
    failures:
      - {text: 'no rate', source: 'cart.rb:3'}
