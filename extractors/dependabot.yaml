# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: dependabot
kind: crash
failure:
  - '<job_\d+> (?P<text>Error (?:processing \S+ \(|during file fetching).*)'
  - '<job_\d+> (?P<text>Handled error whilst updating .+)'
continues: 'ERROR <job_\d+> '
reason: 'ERROR <job_\d+> (?P<text>[^/\s]+(?: [^`].*)?)$'
examples:
  - name: a failure
    origin: built
    log: |
      updater | 2025/03/03 10:15:42 ERROR <job_1234567> Error processing shop-prices (RuntimeError)
      updater | 2025/03/03 10:15:42 ERROR <job_1234567> No files changed!
      updater | 2025/03/03 10:15:42 INFO <job_1234567> Finished job processing
    failures:
      - {text: 'No files changed!'}
