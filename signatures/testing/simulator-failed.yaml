# yaml-language-server: $schema=../../docs/schemas/signature.json
id: simulator-failed
title: An iOS simulator could not boot, or could not start the tests
kind: cause
labels: emulator
retry: true
description: >-
  The simulator's own services did not answer, died or were still busy, so the test runner never ran. An app
  that crashes at launch, or that cannot be installed as it was built, does not count.
workaround: >-
  Run the job again. Boot the device first with `xcrun simctl bootstatus DEVICE -b`, and run fewer simulators at
  once.
references:
  - https://github.com/futureware-tech/simulator-action/issues/301
  - https://github.com/awslabs/aws-sdk-swift/issues/1668
  - https://github.com/woocommerce/woocommerce-ios/pull/14767
  - https://github.com/ai-ecoverse/slicc/pull/1846
  - https://github.com/lionheart/openradar-mirror/issues/15611
  - https://github.com/plu/simctl/issues/7
  - https://github.com/appium/appium/issues/11861
  - https://github.com/fastlane/fastlane/issues/12469
retold_as:
  - '^(?:\[[\d:]+\]: )?(?:▸ )?(?:Testing (?:failed:|started)|\*\* TEST (?:EXECUTE )?FAILED \*\*|Simulator device failed to launch \S+|Unable to boot the Simulator\.|launchd failed to respond\.)$'
  - '^An error was encountered processing the command \(domain=(?:NSPOSIXErrorDomain, code=60|NSMachErrorDomain, code=-308)\):$'
  - '^Underlying error \(domain=com\.apple\.SimLaunchHostService\.RequestError, code=4\):$'
  - 'Command failed: xcrun simctl boot \S+$'
match:
  - name: error
    any:
      - message: '.* encountered an error \(.*Unable to boot the Simulator\. .*(?:launchd failed to respond|Failed to start launchd_sim)'
      - message: '.* encountered an error \(.*Timed out (?:waiting for AX loaded notification|while loading Accessibility)'
      - message: '.* encountered an error \(Failed to (?:install or launch the test runner|prepare device).*(?:\(ipc/mig\) server died|for reason: Busy \(|CoreSimulatorService: Connection (?:interrupted|invalid)|The system shell \(SpringBoard:\d+\) probably crashed)'
      - message: 'Failed to start launchd_sim: could not bind to session'
      - message: 'An error was encountered processing the command \(domain=NSMachErrorDomain, code=-308\)'
  # xcodebuild lists all its failures under one heading.
  - not: {regex: 'Early unexpected exit|Crash: |crashed with signal|because the build failed', near: error, within: 20 lines}
examples:
  - name: xcodebuild cannot boot it
    expect: match
    origin: real
    log: |
      xctest encountered an error (Failed to prepare device 'iPhone 15' for impending launch. (Underlying Error: Unable to boot the Simulator. launchd failed to respond. (Underlying Error: Failed to start launchd_sim: could not bind to session, launchd_sim may have crashed or quit responding)))
  - name: simctl loses the simulator
    expect: match
    origin: real
    log: |
      An error was encountered processing the command (domain=NSMachErrorDomain, code=-308):
      The operation couldn’t be completed. (Mach error -308 - (ipc/mig) server died)
  - name: the service is lost
    expect: match
    origin: built
    log: |
      Shop encountered an error (Failed to install or launch the test runner. (Underlying Error: Error returned in reply from CoreSimulatorService: Connection interrupted))
  - name: it is not ready for UI tests
    expect: match
    origin: built
    log: |
      ShopUITests-Runner (2458) encountered an error (The test runner failed to initialize for UI testing. (Underlying Error: Timed out waiting for AX loaded notification))
  - name: an app that crashes or is built wrongly, and harmless notices
    expect: no-match
    origin: built
    log: |
      Shop (2566) encountered an error (Early unexpected exit, operation never finished bootstrapping - no restart will be attempted. (Underlying Error: Crash: Shop (2566) main))
      Shop encountered an error (Failed to install or launch the test runner. (Underlying Error: Simulator device failed to launch com.example.shop. The request was denied by service delegate (SBMainWorkspace).))
      xcodebuild[3428:1012] CoreSimulatorService connection interrupted.  Resubscribing to notifications.
      Unable to boot device in current state: Booted
