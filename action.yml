name: bugsig
description: Label a failed job with the bugs you already know
branding:
  icon: tag
  color: red

inputs:
  path:
    description: The run's logs, folders, archives or links, one on each line. Globs are not expanded.
    required: true
  signatures:
    description: Your own signature files or folders, one on each line.
    default: ''
  facts:
    description: Facts about the run, one KEY=VALUE on each line.
    default: ''
  fail-on:
    description: Fail the step on any of cause, unexplained, regression and problem, separated by commas.
    default: ''
  comment:
    description: Whether to post the report on the pull request. It needs `pull-requests` write permission.
    default: 'false'
  comment-name:
    description: Each name keeps a comment of its own. Give each job of a matrix a different one.
    default: ${{ github.job }}
  label:
    description: Whether to apply the report's labels to the pull request too. It needs `comment`.
    default: 'false'
  token:
    description: The token for the comment and labels.
    default: ${{ github.token }}
  binary:
    description: The bugsig to run. By default the one on PATH, else a cached build of this action's source.
    default: ''

outputs:
  verdict:
    description: passed, known, partly-known or unknown.
    value: ${{ steps.scan.outputs.verdict }}
  labels:
    description: The report's labels, as a JSON array.
    value: ${{ steps.scan.outputs.labels }}
  retry:
    description: true if running the job again is the right response, else false.
    value: ${{ steps.scan.outputs.retry }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.scan.outputs.report }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh" locate
      env:
        INPUT_BINARY: ${{ inputs.binary }}

    - id: cache
      if: steps.locate.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ steps.locate.outputs.binary }}

    - id: build
      if: steps.locate.outputs.cache-key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh" build

    # actions/cache itself saves only when the job succeeds, and this action mostly runs in jobs that fail.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ steps.locate.outputs.binary }}

    - id: scan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh" scan
      env:
        INPUT_BINARY: ${{ steps.locate.outputs.binary }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SIGNATURES: ${{ inputs.signatures }}
        INPUT_FACTS: ${{ inputs.facts }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_NAME: ${{ inputs.comment-name }}
        INPUT_LABEL: ${{ inputs.label }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
