# yaml-language-server: $schema=../../docs/schemas/signature.json
id: emulator-boot-timed-out
title: An Android emulator or iOS simulator did not boot in time
kind: cause
labels: emulator
retry: true
description: >-
  The device was still booting when the wait ended, which is common on shared or unaccelerated runners.
workaround: >-
  Run the job again. Use a runner with hardware acceleration, and boot the device in a step of its own with a
  longer limit.
references:
  - https://github.com/ReactiveCircus/android-emulator-runner/issues/4
  - https://github.com/bitrise-steplib/steps-xcode-test/issues/4
  - https://github.com/bitrise-steplib/steps-xcode-test/issues/223
  - https://github.com/appium/node-simctl/blob/1df05e27d3a0998b33b8c907ae57135e73897396/lib/subcommands/bootstatus.js
  - https://github.com/appium/appium-adb/blob/9cfefd7e3e857689470f29b91a81234e2e57166b/lib/tools/system-calls.ts
  - https://github.com/bitrise-steplib/steps-wait-for-android-emulator/blob/0c1531b25ece1619460a6d1be1470866db6d6ea3/main.go
explains:
  - 'error: could not connect to TCP port 55\d\d: Connection refused$'
retold_as:
  - '^(?:Testing (?:failed:|started)|\*\* TEST (?:EXECUTE )?FAILED \*\*)$'
match:
  - any:
      - message: '(?:Error: +)?Timeout waiting for emulator to boot'
      - message: '.*(?:iPhoneSimulator: |encountered an error \()Timed out waiting \d+ seconds for simulator to boot'
      - message: '.*(?:Error: |error.*)Timed out trying to boot simulator after waiting'
      - message: '(?:.*(?:Error|Original error): )?The simulator \S+ has failed to finish booting after \d'
      - message: '(?:.*(?:Error|Original error): )?Emulator is not ready within \d+ms'
      - message: 'Waiting for emulator boot timed out after '
  # An emulator that cannot run on this machine never boots.
  - not: {regex: 'emulation currently requires hardware acceleration|HVF error: HV_UNSUPPORTED|is not supported by the QEMU2 emulator', same: file}
examples:
  - name: Android
    expect: match
    origin: built
    log: |
      ##[error]Timeout waiting for emulator to boot.
  - name: it boots
    expect: no-match
    origin: built
    log: |
      Emulator booted.
  - name: Appium
    expect: match
    origin: built
    log: |
      Error: Emulator is not ready within 60000ms
  - name: the runner has no hypervisor
    expect: no-match
    origin: built
    log: |
      HVF error: HV_UNSUPPORTED
      ##[error]Timeout waiting for emulator to boot.
