name: cldoctor
description: Finds class conflicts in JVM and Android deployments, and uploads them to code scanning.
inputs:
  paths:
    description: The inputs of cldoctor check, one on each line.
    default: ""
  arguments:
    description: Further arguments, one on each line, such as --baseline=cldoctor-baseline.json.
    default: ""
  fail-on:
    description: "The lowest severity that fails the job: error, warning, note or never."
    default: error
  upload-sarif:
    description: "Whether to upload to code scanning, which needs `security-events: write` and `actions: read`."
    default: "true"
  category:
    description: Tells this scan from others of the same repository.
    default: cldoctor
  install-only:
    description: Only put cldoctor on the PATH, for the Maven or Gradle plugin.
    default: "false"
outputs:
  reports:
    description: The directory that holds report.sarif, report.html and report.json.
    value: ${{ steps.check.outputs.reports }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../go.mod
        cache: false
    - name: Build cldoctor
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - name: Check
      id: check
      if: inputs.install-only != 'true'
      shell: bash
      # Through the environment, so that no input is ever read as shell code.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
    - name: Upload SARIF
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: ${{ inputs.category }}
