name: bugsig
description: Say why a job failed, whether it is known, and run it again if it is a flake
branding:
  icon: tag
  color: red

inputs:
  path:
    description: >-
      The run's logs, folders, archives or links, one on each line. Globs are not expanded. On a `workflow_run`
      event, leave it out to scan the failed jobs of the run that has just ended.
    default: ''
  signatures:
    description: Your own signature files or folders, one on each line.
    default: ''
  facts:
    description: Facts about the run, one KEY=VALUE on each line.
    default: ''
  fail-on:
    description: Fail the step on any of cause, unexplained, blocking, regression and problem, separated by commas.
    default: ''
  comment:
    description: Whether to post the report on the pull request. It needs `pull-requests` write permission.
    default: 'false'
  comment-name:
    description: Each name keeps a comment of its own. Give each job of a matrix a different one.
    default: ${{ github.event.workflow.name || github.job }}
  label:
    description: Whether to apply the report's labels to the pull request too. It needs `comment`.
    default: 'false'
  rerun:
    description: On `workflow_run`, whether to run again the jobs that failed on a known flake. It needs `actions` write permission.
    default: 'false'
  max-attempts:
    description: How often `rerun` lets one job run, the first time included.
    default: '2'
  rerun-wait:
    description: Where GitHub can rerun only one job at a time, how long to wait to start the next, such as 20m.
    default: ''
  retry-flaky:
    description: Whether a failure that the history knows as flaky counts as a known flake.
    default: 'false'
  history:
    description: On `workflow_run`, whether to keep a history of runs, in an artifact or on `server`.
    default: 'true'
  backfill:
    description: If a job failed, how many of the workflow's latest runs, and of the base branch's, to add to the history first.
    default: '5'
  history-size:
    description: How many megabytes the history's artifacts may take together.
    default: '50'
  all-jobs:
    description: On `workflow_run`, whether to read the logs and results of passing jobs too. Each costs requests.
    default: 'false'
  server:
    description: The address of a bugsig server whose signatures, history and bugs to use.
    default: ''
  server-token:
    description: That server's token.
    default: ''
  token:
    description: The token for logs, artifacts, reruns, the comment and labels.
    default: ${{ github.token }}
  binary:
    description: The bugsig to run. By default the one on PATH, else the release of this action's version, else a build of its source.
    default: ''

outputs:
  verdict:
    description: passed, known, partly-known or unknown. Of several jobs, the least explained.
    value: ${{ steps.scan.outputs.verdict }}
  labels:
    description: The report's labels, as a JSON array.
    value: ${{ steps.scan.outputs.labels }}
  retry:
    description: true if running the job again is the right response, else false.
    value: ${{ steps.scan.outputs.retry }}
  report:
    description: The path of the JSON report, which has one line for each job.
    value: ${{ steps.scan.outputs.report }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/run.sh" locate
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_TOKEN: ${{ inputs.token }}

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
    - if: steps.build.outcome == 'success' && github.event_name != 'workflow_run'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ steps.locate.outputs.binary }}

    # A workflow_run event may read the cache and not write it.
    - if: steps.build.outcome == 'success' && github.event_name == 'workflow_run'
      uses: actions/upload-artifact@v6
      continue-on-error: true
      with:
        name: ${{ steps.locate.outputs.cache-key }}
        path: ${{ steps.locate.outputs.binary }}
        overwrite: true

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
        INPUT_RERUN: ${{ inputs.rerun }}
        INPUT_MAX_ATTEMPTS: ${{ inputs.max-attempts }}
        INPUT_RERUN_WAIT: ${{ inputs.rerun-wait }}
        INPUT_RETRY_FLAKY: ${{ inputs.retry-flaky }}
        INPUT_HISTORY: ${{ inputs.history }}
        INPUT_BACKFILL: ${{ inputs.backfill }}
        INPUT_HISTORY_SIZE: ${{ inputs.history-size }}
        INPUT_ALL_JOBS: ${{ inputs.all-jobs }}
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_SERVER_TOKEN: ${{ inputs.server-token }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}

    - if: always() && steps.scan.outputs.history != ''
      uses: actions/upload-artifact@v6
      continue-on-error: true
      with:
        name: bugsig-history
        path: ${{ steps.scan.outputs.history }}
        retention-days: 30
        overwrite: true
