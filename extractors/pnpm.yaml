# yaml-language-server: $schema=../docs/schemas/signature.json
# A script that failed has said why, so ERR_PNPM_RECURSIVE_* is left out.
extractor: pnpm
kind: error
failure: '^[\s\x{2009}]*\[?ERR_PNPM_(?:[^R]|R[^E]|RE[^C])'
examples:
  - name: a failure
    origin: built
    log: |
      ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile"
    failures:
      - {text: 'Cannot install'}
