# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: shell
kind: crash
failure: '^(?:\S+: line \d+: +\d+ )?(?P<text>(?:Segmentation fault|Killed  |Aborted  |(?:Aborted|Illegal instruction|Bus error) +\(core dumped\)).*)'
examples:
  - name: a failure
    origin: built
    log: |
      ./build.sh: line 4:   812 Killed                  make all
    failures:
      - {text: 'Killed'}
