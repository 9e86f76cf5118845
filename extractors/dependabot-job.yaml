# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: dependabot
kind: crash
failure: '^\|  + Errors  +\|$'
heading: '^Dependabot encountered ''\d+'' error'
continues: '^[+|]'
reason: '^\| (?P<text>[a-z_]+) +\|'
examples:
  - name: a failure
    origin: built
    log: |
      updater | Dependabot encountered '1' error(s) during execution, please check the logs for more details.
      updater | +---------------------------+
      updater | |          Errors           |
      updater | +---------------------------+
      updater | | dependency_file_not_found |
      updater | +---------------------------+
    failures:
      - {text: 'dependency_file_not_found'}
