# Runs the Maven plugin, which knows the line behind each transitive dependency.
# For Gradle, install and run its plugin, and look in build/ in place of target/.
name: Class conflicts
on: [push, pull_request]
permissions:
  actions: read # the upload needs it in a private repository
  contents: read
  security-events: write
jobs:
  cldoctor:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with: { repository: YOUR-ORG/cldoctor, path: .cldoctor }
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - uses: actions/setup-go@v6
        with: { go-version-file: .cldoctor/go.mod, cache-dependency-path: .cldoctor/go.sum }
      - run: make --directory .cldoctor plugins
      - run: mvn --batch-mode --fail-at-end verify
      - name: Annotations and job summary
        if: ${{ !cancelled() }}
        run: |
          mapfile -t logs < <(find . -path '*/target/cldoctor/report.sarif' | sort)
          for log in "${logs[@]}"; do
            cat "${log%/*}/github.txt"
            cat "${log%/*}/report.md" >>"$GITHUB_STEP_SUMMARY"
          done
          bash .cldoctor/integrations/github-action/merge-sarif.sh cldoctor.sarif "${logs[@]}"
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('cldoctor.sarif') != '' }}
        with: { sarif_file: cldoctor.sarif, category: cldoctor }
