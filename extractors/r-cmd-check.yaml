# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: R CMD check
failure: '^\* checking (?P<test>(?:[^t]|t[^e]).*) \.\.\. ERROR$'
ends_before: '^\* '
reason: '^(?:Error|Package|Installation failed|Missing).*'
examples:
  - name: a failure
    origin: built
    log: |
      * checking package dependencies ... ERROR
      Package required but not available: 'prices'
      * DONE
    failures:
      - {test: package dependencies, text: 'not available'}
