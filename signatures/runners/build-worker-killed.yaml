# yaml-language-server: $schema=../../docs/schemas/signature.json
id: build-worker-killed
title: A build or test tool's worker process was killed
kind: cause
labels: memory
description: >-
  A process that the tool had started got SIGKILL, which a shell reports as status 137. In CI that is nearly
  always the kernel freeing memory. A worker that crashed or exited by itself does not count.
workaround: >-
  Run fewer workers, or lower their heap sizes until all fit the runner together. `dmesg` shows whether the
  kernel did it. If the job used to fit, look for a leak in the change.
references:
  - https://github.com/UnitTestBot/UTBotJava/issues/561
  - https://github.com/gradle/gradle/issues/7446
  - https://github.com/checkstyle/checkstyle/issues/4316
  - https://github.com/scalan/scalan/pull/144
  - https://github.com/zio/zio/issues/8122
  - https://github.com/jestjs/jest/issues/13183
  - https://github.com/vitest-dev/vitest/pull/10587
  - https://github.com/microsoft/playwright/pull/14608
  - https://github.com/vercel/next.js/blob/0731dcf6dd9fcc777b009bb031b38f9a293b652b/packages/next/src/lib/worker.ts
  - https://github.com/vercel/next.js/issues/74972
  - https://github.com/txpipe/wallet-connect-starter-kit/issues/3
explains:
  - 'The forked VM terminated without properly saying goodbye'
  - '^(?:Isolate +\d+ workers? spawned |at least ~\S+ faster with isolate: false )'
  - '^(?:/bin/sh: line \d+: +\d+ )?Killed(?:$| +\S*java''? )'
retold_as:
  - '^(?:\[error\] )?(?:Error during tests:$|Error: Total \d+, Failed 0, Errors 0, |\(.*\) sbt\.TestsFailedException: Tests unsuccessful$)'
  - '^Errors +1 error$'
match:
  - name: error
    any:
      - message: '(?:> |(?:Caused by: )?[\w.]+Exception: )?Process ''.+'' finished with non-zero exit value 137\b'
      - message: '(?:Error: +)?Process Exit Code: 137\s*$'
      - message: '(?:Error: +)?(?:Running java with options |\.\.\. ).*sbt\.ForkMain \d+ failed with exit code 137\b'
      - message: '(?:\(.*\) |java\.lang\.RuntimeException: )?Nonzero exit code returned from runner: 137\b'
      - message: '(?:Error: +)?A jest worker process \(pid=\d+\) was terminated by another process: signal=SIGKILL'
      - message: '(?:Caused by: )?Error: Worker exited unexpectedly with signal SIGKILL during '
      - message: '(?:Error|Internal error): worker process exited unexpectedly \(code=null, ?signal=SIGKILL\)'
      - message: '(?:⨯ )?(?:Next\.js build|Static) worker (?:unexpectedly )?exited with code: (?:null and signal: SIGKILL|137 and)'
      - message: 'The build failed because the process exited too early\. This probably means the system ran out of memory'
  # Surefire reports all its dead forks as one error, which must not hide a fork that crashed.
  - not:
      regex: 'Process Exit Code: (?<status>-?\d+)'
      same: file
      where: self.status != '137'
examples:
  - name: Gradle
    expect: match
    origin: real
    log: |
      > Process 'Gradle Test Executor 4' finished with non-zero exit value 137
  - name: Surefire
    expect: match
    origin: built
    log: |
      [ERROR] Error occurred in starting fork, check output in log
      [ERROR] Process Exit Code: 137
  - name: sbt
    expect: match
    origin: built
    log: |
      [error] Running java with options -classpath shop.jar sbt.ForkMain 41536 failed with exit code 137
  - name: Jest
    expect: match
    origin: real
    log: |
      A jest worker process (pid=4231) was terminated by another process: signal=SIGKILL, exitCode=null. Operating system logs may contain more information on why this occurred.
  - name: Vitest
    expect: match
    origin: built
    log: |
      Caused by: Error: Worker exited unexpectedly with signal SIGKILL during started state while running test file cart.test.js
  - name: Playwright
    expect: match
    origin: real
    log: |
      Error: worker process exited unexpectedly (code=null, signal=SIGKILL)
  - name: Next.js
    expect: match
    origin: real
    log: |
      Next.js build worker exited with code: null and signal: SIGKILL
  - name: workers that failed or crashed
    expect: no-match
    origin: built
    log: |
      > Process 'Gradle Test Executor 137' finished with non-zero exit value 1
      > Process 'Gradle Worker Daemon 2' finished with non-zero exit value 134
      A jest worker process (pid=137) was terminated by another process: signal=SIGSEGV, exitCode=null.
      Next.js build worker exited with code: 1 and signal: null
      Caused by: Error: Worker exited unexpectedly
  - name: one fork is killed, and another crashes
    expect: no-match
    origin: built
    log: |
      [ERROR] Process Exit Code: 137
      [ERROR] Process Exit Code: 139
