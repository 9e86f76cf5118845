# Save as .github/workflows/bugsig.yml, on the default branch.
name: bugsig

on:
  workflow_run:
    workflows: [CI] # the `name` of each workflow to triage
    types: [completed]

permissions:
  actions: write # to read logs and artifacts, and to rerun jobs
  checks: read # for why a job timed out or lost its runner
  contents: read # to check out your own signatures
  pull-requests: write # for the comment

jobs:
  triage:
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/bugsig@main
        with:
          comment: true
          rerun: true
