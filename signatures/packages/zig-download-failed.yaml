# yaml-language-server: $schema=../../docs/schemas/signature.json
id: zig-download-failed
title: Zig could not fetch a dependency
kind: cause
labels: [zig, network]
retry: true
description: The server of a dependency answered with 429 or a server error. Zig reports that as an error in build.zig.zon.
workaround: Run the job again. Cache Zig's global cache folder, or fetch first with `zig build --fetch` in a loop.
references:
  - https://github.com/roc-lang/roc/pull/7791
match:
  - message: '\S*build\.zig\.zon:\d+:\d+: error: bad HTTP response code: ''(?:429|50[0234]) '
examples:
  - name: a server error
    expect: match
    origin: built
    log: |
      /shop/build.zig.zon:9:20: error: bad HTTP response code: '503 Service Unavailable'
  - name: the archive is gone
    expect: no-match
    origin: built
    log: |
      /shop/build.zig.zon:9:20: error: bad HTTP response code: '404 Not Found'
