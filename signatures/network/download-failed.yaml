# yaml-language-server: $schema=../../docs/schemas/signature.json
id: download-failed
title: A step could not fetch something from another host
kind: cause
labels: network
retry: true
fallback: true
allow:
  too-generic: It takes stock phrases only in a step's failure that also speaks of a download.
description: >-
  A download timed out, broke off, or was answered with 429 or a server error. This holds for any tool. A refusal
  such as 404, an address of the job's own machine and a test's own error do not count.
workaround: Run the job again. If it keeps happening, cache or mirror the file, or have the tool try several times.
references:
  - https://github.com/conda/rattler/issues/275
  - https://github.com/haskell/cabal/issues/10927
  - https://github.com/podman-container-tools/podman/issues/17193
  - https://github.com/hashicorp/setup-terraform/issues/565
  - https://github.com/suxess-it/kubriX/issues/2591
# Only a line that gives no reason of its own.
retold_as: '(?i)(?:(?:fail(?:ed|ing)?|unable|could not|cannot|error) (?:to |while |when )?(?:download|fetch|pull)|download (?:failed|error))(?:[^:]|:\S)*:?$'
match:
  # A passing trouble.
  - name: error
    of: step
    ignore_case: true
    any:
      - failure: 'timed ?out|deadline exceeded|(?:i/o|network|handshake|read|connect|connection|request|socket|gateway|:) ?time-?out|timeout (?:exceeded|was reached|awaiting)|operation too slow|execution expired'
      - failure: 'connection ?(?:was )?(?:reset|closed|aborted|broken|lost)|ECONNRESET|socket hang up|other side closed|forcibly closed|stream error|transfer closed'
      - failure: '(?:unexpected|early|":) EOF|premature (?:end|close)|ended prematurely|IncompleteRead|unexpected disconnect'
      - failure: 'temporary (?:failure|error)|EAI_AGAIN|network is unreachable|couldn.t connect to server|server misbehaving|SSL connect error'
      - failure: 'too ?many ?requests|bad gateway|serv(?:ice|er) (?:temporarily )?unavailable|internal server error|\b5[02]\d server error'
      - failure: '(?:status|code|http(?:/[\d.]+)?|error|response|returned|responded with|failed)[ :=("'']{1,4}(?:429|50[0234]|52[0-5])\b'
  # The same failure says that something was to be fetched, so it was no check of the project's own service.
  - of: step
    context: true
    ignore_case: true
    same: [file, line]
    any:
      - failure: '(?:fail\w*|unable|error|could not|couldn.t|cannot|while|when)(?: to)? download|\bdownload(?:ing)? (?:failed|error)|DownloadError|be downloaded|download(?:ing)? \W?https?://|(?:copying|writing|reading) blob|(?:package|remote) ?fetch'
      - failure: '(?:fail\w*|unable|error|could not|couldn.t|cannot)(?: to| while| when)? (?:fetch|pull|clon|retriev|transfer)\w*\b.{0,80}(?:repodata|metadata|\bindex|manifest|package|dependenc|registry|repositor|\bremote|module|\bcrate|\bchart|\bimage|\bfont|archive|tarball|artifact|plugin|provider|(?:oauth|anonymous) token)'
      - failure: 'https?://[\w-]+\.[\w.-]+(?::\d+)?/\S*\.(?:zip|gz|tgz|xz|bz2|zst|tar|7z|jar|pom|whl|conda|gem|deb|rpm|nupkg|crate|exe|msi|dmg|pkg|sh|git|inv|xsd|dtd|(?:json)?schema\.json)\b|valid chart repository|import ''https://|/index\.yaml'
      - failure: '(?:https://|host='')(?:(?:[\w.-]+\.)?github(?:usercontent)?\.com|(?:registry|proxy|sum|repo\d?|dl|mirrors?|packages?|downloads?|releases?)[.-])|/v2/\S+/(?:blobs|manifests)/'
      - failure: 'request|response|socket|connect|http|ECONNRESET|EAI_AGAIN'
        step: '[\w.-]+/(?:(?:setup|install)-[\w-]+|[\w-]+-(?:setup|installer))@'
  # The server refused, what came is wrong, the host is the job's own, or the tool went on.
  - not:
      ignore_case: true
      any:
        - same: [file, line]
          any: &lasting
            - failure: '\b4(?:0[0-4]|10)\b|not ?found|no such (?:host|file)|forbidden|unauthori[sz]ed|denied|authenticat|certificate|checksum|mismatch|syntax error|no space left|rate limit exceeded for'
            - failure: 'localhost|\[::1\]|\b0\.0\.0\.0|127\.0\.0\.1(?:[^:\d]|$|:(?:[0-46-9]|5[0-24-9]|53\d))|host\.docker\.internal|\.svc\b|\.local[:/]|:6443\b|/(?:health|ready)'
            - failure: '://(?:[\w-]+|10(?:\.\d+){3}|172\.(?:1[6-9]|2\d|3[01])(?:\.\d+){2}|192\.168(?:\.\d+){2})(?::\d+)?/'
        - {near: error, within: 12 lines, any: *lasting}
        - {failure: 'retrying|will retry|retries: \d|falling back|from the local cache', same: [file, line]}
examples:
  - name: a schema times out
    expect: match
    origin: built
    log: |
      Error: compile schema: Get "https://lint.example.net/v2.jsonschema.json": context deadline exceeded
  - name: the reason stands under the error
    expect: match
    origin: built
    log: |
      error: failed to fetch repodata from channels

      Caused by:
          0: error reading a body from connection: stream error received
  - name: an action that installs a tool
    expect: match
    origin: built
    log: |
      ##[group]Run example/setup-ledger@v4
      ##[endgroup]
      ##[error]Request failed with status code 502
  - name: a repository of charts
    expect: match
    origin: built
    log: |
      Error: looks like "https://charts.example.net" is not a valid chart repository or cannot be reached: Get "https://charts.example.net/index.yaml": net/http: TLS handshake timeout
  - name: an attempt that is repeated
    expect: no-match
    origin: built
    log: |
      CDN: trunk URL couldn't be downloaded: https://cdn.example.net/Shop.podspec.json Response: Timeout was reached, retries: 3
  - name: the file is not there
    expect: no-match
    origin: built
    log: |
      error: failed to download https://files.example.net/meter.zip: 404 Not Found
  - name: one mirror is down, and the next refuses
    expect: no-match
    origin: built
    log: |
      error: failed to download https://a.example.net/meter.zip: 503 Service Unavailable
      error: failed to download https://b.example.net/meter.zip: 403 Forbidden
  - name: the job's own server
    expect: no-match
    origin: built
    log: |
      error: failed to download http://127.0.0.1:8080/meter.zip: connection reset by peer
  - name: a test's own error
    expect: no-match
    origin: built
    log: |
      --- FAIL: TestMirror (30.00s)
          mirror_test.go:12: failed to download https://files.example.net/meter.zip: i/o timeout
      FAIL
  - name: a check of what was just deployed
    expect: no-match
    origin: built
    log: |
      Error: Get "https://staging.example.net/cart": 503 Service Unavailable
  - name: a release that never gets ready
    expect: no-match
    origin: built
    log: |
      Error: INSTALLATION FAILED: context deadline exceeded
  - name: a later time-out of another command
    expect: no-match
    origin: built
    log: |
      Error: UPGRADE FAILED: timed out waiting for the condition on deployments/model-download
  - name: a step that is only named so
    expect: no-match
    origin: built
    log: |
      ##[error]The action 'Test download manager' has timed out after 10 minutes.
  - name: a service of the job
    expect: no-match
    origin: built
    log: |
      Error: failed to download http://minio:9000/fixtures/meter.zip: connection reset by peer
  - name: the project's own API, and a chart that never gets ready
    expect: no-match
    origin: built
    log: |
      Error: failed to fetch https://staging.example.net/api/cart: 500 Internal Server Error
      Error: INSTALLATION FAILED: failed to install chart shop: timed out waiting for the condition
