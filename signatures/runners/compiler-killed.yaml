# yaml-language-server: $schema=../../docs/schemas/signature.json
id: compiler-killed
title: A compiler or linker ran out of memory, or was killed
kind: cause
labels: memory
allow:
  overlap: It explains the log that `compiler-crashed` rules out.
description: >-
  A compiler or linker could not allocate memory, or got SIGKILL from outside. In CI that
  is nearly always the kernel freeing memory during a parallel build.
workaround: >-
  Run fewer jobs at once (`make -j`, `cargo build -j`, `go build -p`), cut debug information, or use a
  runner with more memory.
references:
  - https://github.com/hoytech/strfry/issues/41
  - https://github.com/microsoft/vcpkg/pull/22566
  - https://github.com/solana-labs/solana/issues/16473
  - https://github.com/hyperium/http/issues/341
  - https://github.com/golang/go/issues/43726
  - https://github.com/eclipse-archived/codewind/issues/189
  - https://github.com/raulmur/ORB_SLAM2/issues/866
  - https://github.com/llvm/llvm-project/issues/59194
  - https://github.com/microsoft/react-native-windows/issues/5949
  - https://github.com/actions/runner-images/issues/5140
  - https://github.com/AliceO2Group/AliceO2/pull/5569
  - https://github.com/swiftlang/swift-package-manager/issues/6548
  - https://github.com/dotnet/runtimelab/issues/1394
explains:
  - '^compilation terminated\.$'
retold_as:
  - '^error: fatalError$'
match:
  - any:
      - message: '[\w+./-]+: fatal error: Killed signal terminated program '
      - message: '[\w+./-]+: internal compiler error: Killed \(program '
      - message: '(?:= note: )?collect2: (?:fatal )?error: ld terminated with signal 9\b'
      - message: 'process didn''t exit successfully: `(?:[^`]*[/ ])?rustc .*\(signal: 9, SIGKILL: kill\)'
      - regex: '/pkg/tool/\w+/(?:compile|link): signal: killed\s*$'
      - message: 'virtual memory exhausted: '
      - message: 'LLVM ERROR: out of memory'
      - message: '.*: (?:fatal )?error C1060: compiler is out of heap space'
      - message: 'cc1(?:plus)?(?:\.exe)?: out of memory allocating \d'
      - message: '(?:\S+: )?fatal error: error writing to \S+ Cannot allocate memory'
      - message: '[\w+.-]+: error: unable to execute command: Killed'
      - message: '(?:<unknown>:0: )?error: [\w-]+ command failed due to signal 9 \(use -v'
      - message: '.*error MSB6006: "(?:csc|vbc|fsc)(?:\.dll|\.exe)?" exited with code 137\b'
examples:
  - name: GCC
    expect: match
    origin: real
    log: |
      g++: fatal error: Killed signal terminated program cc1plus
  - name: rustc in a Docker build
    expect: match
    origin: built
    log: |
      #11 334.6   process didn't exit successfully: `rustc --crate-name app src/lib.rs` (signal: 9, SIGKILL: kill)
  - name: Go
    expect: match
    origin: built
    log: |
      example.com/app/api: /usr/local/go/pkg/tool/linux_amd64/compile: signal: killed
  - name: GCC cannot allocate
    expect: match
    origin: built
    log: |
      virtual memory exhausted: Cannot allocate memory
  - name: MinGW
    expect: match
    origin: built
    log: |
      cc1plus.exe: out of memory allocating 65536 bytes
  - name: a crashed linker, and a killed test
    expect: no-match
    origin: built
    log: |
      collect2: fatal error: ld terminated with signal 11 [Segmentation fault]
        process didn't exit successfully: `target/debug/deps/app-3f1c` (signal: 9, SIGKILL: kill)
  - name: Swift
    expect: match
    origin: real
    log: |
      error: compile command failed due to signal 9 (use -v to see invocation)
  - name: 'C#'
    expect: match
    origin: built
    log: |
      Microsoft.CSharp.Core.targets(75,5): error MSB6006: "csc.dll" exited with code 137. [/src/Shop.csproj]
  - name: Swift's and C#'s compilers crash
    expect: no-match
    origin: built
    log: |
      error: compile command failed due to signal 11 (use -v to see invocation)
      Microsoft.CSharp.Core.targets(75,5): error MSB6006: "csc.dll" exited with code 139. [/src/Shop.csproj]
