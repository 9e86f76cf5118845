# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: meson
kind: code
failure: '^(?P<file>\S*meson\.build):(?P<line>\d+):\d+: ERROR: (?P<text>.+)'
examples:
  - name: a failure
    origin: real
    log: |
      meson.build:2:0: ERROR: Dependency "libpayments" not found (tried pkg-config)
    failures:
      - {text: 'libpayments', source: 'meson.build:2'}
