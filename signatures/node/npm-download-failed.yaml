# yaml-language-server: $schema=../../docs/schemas/signature.json
id: npm-download-failed
title: npm, Yarn, pnpm or Corepack could not download from the registry
kind: cause
labels: [node, network]
retry: true
description: >-
  The package manager gave up after a reset connection, a timeout, a failed name lookup or a server error.
workaround: >-
  Run the job again. Cache the package store, and raise npm's `fetch-retries` or Yarn's `--network-timeout`.
references:
  - https://github.com/npm/cli/issues/8015
  - https://github.com/microsoft/react-native-test-app/issues/157
  - https://github.com/yarnpkg/yarn/issues/7409
  - https://github.com/yarnpkg/berry/issues/4274
  - https://github.com/pnpm/pnpm/issues/8953
  - https://github.com/overengineeringstudio/effect-utils/issues/562
  - https://github.com/keymanapp/keyman/issues/10350
  - https://github.com/yarnpkg/berry/issues/6931
  - https://github.com/nodejs/corepack/issues/458
  - https://github.com/pnpm/pnpm/issues/11506
  - https://github.com/pnpm/pnpm/issues/423
explains:
  - 'info If you think this is a bug, please open a bug report with the information provided in "'
  - 'YN0035: [│ ]*(?:Request (?:Method|URL): |\S+: The remote server failed to provide the requested resource$)'
  - 'This error happened while installing (?:a direct dependency|the dependencies) of \S+$'
  - 'No authorization header was set for the request\.$|Progress: resolved \d+, reused \d+, downloaded \d+, added \d+'
retold_as:
  - '^(?:➤ )?YN0000: (?:└ Completed|(?:· )?Failed with errors in \d)'
  - '^(?:Error: aborted$|FetchError: request to https://\S+ failed, reason: (?:socket hang up|read ECONNRESET)$)'
match:
  - any:
      - message: '(?:npm (?:ERR!|error) )+code (?:ECONNRESET|ETIMEDOUT|EAI_AGAIN|ERR_SOCKET_TIMEOUT|EIDLETIMEOUT|E50[0234]|E52[0-4]|E429|ENETUNREACH|ESOCKETTIMEDOUT|ECONNECTIONTIMEOUT)\s*$'
      - message: 'error (?:An unexpected error occurred: "|Error: )https?://\S+ .*(?:ESOCKETTIMEDOUT|ETIMEDOUT|ECONNRESET|EAI_AGAIN|socket hang up|unexpected end of file|Request failed \\?"(?:5\d\d|429))'
      - message: '\W?ERR_PNPM_(?:FETCH_(?:5\d\d|429)|META_FETCH_FAIL.*(?:ECONNRESET|ETIMEDOUT|EAI_AGAIN|Socket timeout))'
      - message: '(?:➤ )?YN0035: [│ ]*Response Code: (?:5\d\d|429)'
      - message: '(?:Internal )?Error: (?:Server answered with HTTP (?:50[0234]|52[0-4]|429)|Error) when performing the request to https://'
      - message: 'npm (?:ERR!|error) network (?:request to \S+ failed, reason: .*(?:ECONNRESET|ETIMEDOUT|EAI_AGAIN|socket hang up)|(?:read ECONNRESET|Socket timeout|aborted)\s*$)'
      - message: 'npm (?:ERR!|error) (?:50[0234]|52[0-4]|429) [\w -]+ - GET https://'
      - message: '(?:➤ )?YN0001: [│ ]*(?:RequestError|ReadError): .*(?:ECONNRESET|ETIMEDOUT|socket hang up|aborted|Timeout awaiting)'
      - message: '\W?ECONNRESET\W +(?:aborted\s*$|request to https://\S+ failed, reason: )'
      - message: 'error Error: aborted\s*$'
      # A server that compresses the tarball again makes the sizes differ a little, on every run.
      - regex: 'ERR_PNPM_BAD_TARBALL_SIZE\W +Actual size \((?<got>\d+)\) of tarball .* header \((?<size>\d+)\)'
        where: int(self.got) * 10 < int(self.size) * 9
examples:
  - name: npm
    expect: match
    origin: real
    log: |
      npm ERR! code ECONNRESET
  - name: Yarn
    expect: match
    origin: real
    log: |
      error An unexpected error occurred: "https://registry.example.com/rxjs/-/rxjs-5.5.12.tgz: ESOCKETTIMEDOUT".
  - name: Yarn 2 and later
    expect: match
    origin: built
    log: |
      ➤ YN0035: │   Response Code: 503 (Service Unavailable)
  - name: Corepack
    expect: match
    origin: built
    log: |
      Error: Server answered with HTTP 500 when performing the request to https://registry.example.com/4.10.3/yarn.js; for troubleshooting help, see the manual
  - name: a retry notice, and a package that does not exist
    expect: no-match
    origin: built
    log: |
      info There appears to be trouble with your network connection. Retrying...
      npm error code E404
  - name: pnpm's download is cut short
    expect: match
    origin: real
    log: "\u2009ECONNRESET\u2009 aborted"
  - name: Yarn's download is cut short
    expect: match
    origin: real
    log: |
      error Error: aborted
  - name: pnpm gets half a tarball
    expect: match
    origin: built
    log: |
      ERR_PNPM_BAD_TARBALL_SIZE  Actual size (25000) of tarball (https://registry.example.com/meter.tgz) did not match the one specified in 'Content-Length' header (50000)
  - name: a tarball that is compressed twice
    expect: no-match
    origin: built
    log: |
      ERR_PNPM_BAD_TARBALL_SIZE  Actual size (1927) of tarball (https://registry.example.com/meter.tgz) did not match the one specified in 'Content-Length' header (1952)
