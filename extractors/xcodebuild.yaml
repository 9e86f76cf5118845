# yaml-language-server: $schema=../docs/schemas/signature.json
extractor: xcodebuild
kind: error
failure: '^xcodebuild: error: .*:$'
extent: indented
reason: '\S'
examples:
  - name: a failure
    origin: built
    log: |
      xcodebuild: error: Could not resolve package dependencies:
        failed downloading 'https://files.example.net/Meter.zip': badResponseStatusCode(404)
    failures:
      - {text: 'failed downloading'}
