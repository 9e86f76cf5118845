# yaml-language-server: $schema=../../docs/schemas/signature.json
id: emulator-not-accelerated
title: The runner lacks the virtualization that the Android emulator needs
kind: cause
labels: [emulator, android]
allow:
  overlap: It explains the log that `emulator-boot-timed-out` rules out.
description: >-
  The emulator exited at once, because KVM or Apple's hypervisor is missing or closed to the job, or the system
  image is for another processor. A wait for its boot then runs out.
workaround: >-
  Use an x86_64 image on a Linux runner with KVM, and let the job's user open /dev/kvm. In a container, pass that
  device in.
references:
  - https://github.com/mindrunner/docker-android-sdk/issues/101
  - https://github.com/docker-android-sdk/android-29/issues/1
  - https://github.com/ReactiveCircus/android-emulator-runner/issues/350
  - https://github.com/Generous-Corp/pulp/pull/533
  - https://github.com/ruffle-rs/ruffle-android/pull/104
explains:
  - 'Timeout waiting for emulator to boot|error: could not connect to TCP port 55\d\d: Connection refused$'
  - '^The process ''\S*adb'' failed with exit code 1$|^(?:adb|error): (?:device ''emulator-\d+'' not found|no devices/emulators found)$'
retold_as:
  - '^(?:CPU acceleration status: |Please ensure KVM is properly installed|More info on configuring VM acceleration|General information on acceleration: |https://developer\.android\.com/studio/run/emulator-acceleration)'
  - '^qemu-system-\S+ failed to initialize HVF: |QEMU main loop exits abnormally with code 1$'
match:
  - name: error
    any:
      - message: '(?:emulator: )?(?:ERROR(?::| +\|) )?x86(?:_64)? emulation currently requires hardware acceleration!'
      - message: 'HVF error: HV_UNSUPPORTED'
      - message: '(?:PANIC:|FATAL +\|) Avd''s CPU Architecture ''\w+'' is not supported by the QEMU2 emulator'
  - not: {regex: 'Emulator booted\.|[Bb]oot completed', after: error}
examples:
  - name: no KVM
    expect: match
    origin: real
    log: |
      ERROR   | x86_64 emulation currently requires hardware acceleration!
      CPU acceleration status: KVM requires a CPU that supports vmx or svm
  - name: a Mac that is itself a virtual machine
    expect: match
    origin: real
    log: |
      HVF error: HV_UNSUPPORTED
      qemu-system-aarch64-headless: failed to initialize HVF: Invalid argument
  - name: it starts again without acceleration
    expect: no-match
    origin: built
    log: |
      ERROR   | x86_64 emulation currently requires hardware acceleration!
      Disabling Linux hardware acceleration.
      Emulator booted.
