# yaml-language-server: $schema=../../docs/schemas/signature.json
id: build-server-lost
title: Bazel's server, Kotlin's daemon or an MSBuild node died during the build
kind: cause
labels: memory
description: >-
  The tool lost the process that did its work, and does not say how it ended. Most often the kernel killed it
  for memory. A death that comes with a crash report does not count.
workaround: >-
  Look for an OOM kill in `dmesg`, and run less at once: `--jobs` for Bazel, `--max-workers` for Gradle, `-m:1`
  for MSBuild. If there was no kill, read the log file that the message names.
references:
  - https://github.com/bazelbuild/bazel/issues/3020
  - https://github.com/tensorflow/tensorflow/issues/41480
  - https://github.com/dotnet/sdk/issues/19194
  - https://github.com/JetBrains/kotlin/blob/1005d0244a34e6e2d19e31de3d8f61e73ecf7a24/libraries/tools/kotlin-gradle-plugin/src/common/kotlin/org/jetbrains/kotlin/gradle/tasks/tasksUtils.kt
match:
  - name: error
    any:
      - message: 'Server terminated abruptly \(error code: 14, '
      - message: 'MSBUILD ?: error MSB4166: Child node "\d+" exited prematurely'
      - message: '(?:> |e: Daemon compilation failed: |(?:Caused by: )?[\w.]+Exception: )?Connection to the Kotlin daemon has been unexpectedly lost'
  - not: {text: 'Using fallback strategy: Compile without Kotlin daemon', after: error, within: 200 lines}
  - not:
      regex: 'A fatal error has been detected by the Java Runtime|java\.lang\.OutOfMemoryError|Unhandled [Ee]xception|UNHANDLED EXCEPTION|Stack overflow\.|exited with code 1(?:34|39)\b'
      near: error
      within: 200 lines
examples:
  - name: Bazel
    expect: match
    origin: built
    log: |
      Server terminated abruptly (error code: 14, error message: 'Socket closed', log file: '/cache/server/jvm.out')
  - name: MSBuild
    expect: match
    origin: built
    log: |
      MSBUILD : error MSB4166: Child node "2" exited prematurely. Shutting down.
  - name: Kotlin
    expect: match
    origin: built
    log: |
      > Connection to the Kotlin daemon has been unexpectedly lost. This might be caused by the daemon being killed by another process or the operating system, or by JVM crash.
  - name: Kotlin goes on without its daemon
    expect: no-match
    origin: built
    log: |
      e: Daemon compilation failed: Connection to the Kotlin daemon has been unexpectedly lost.
      Using fallback strategy: Compile without Kotlin daemon
  - name: a task crashes its node
    expect: no-match
    origin: built
    log: |
      Stack overflow.
      MSBUILD : error MSB4166: Child node "2" exited prematurely. Shutting down.
