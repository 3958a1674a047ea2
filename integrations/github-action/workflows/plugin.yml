# Runs the Maven plugin, which knows the line behind each transitive dependency.
# For Gradle, install and run its plugin, and look in build/ in place of target/.
name: Class conflicts
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  cldoctor:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with: { repository: YOUR-ORG/cldoctor, path: .cldoctor }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: ./.cldoctor/integrations/github-action
        with: { install-only: true }
      - run: mvn --batch-mode --file .cldoctor/integrations/maven-plugin install
      - run: mvn --batch-mode --fail-at-end verify
      - name: Annotations and job summary
        if: ${{ !cancelled() }}
        run: |
          mkdir sarif
          find . -path '*/target/cldoctor/report.sarif' | while read -r log; do
            cat "${log%/*}/github.txt"
            cat "${log%/*}/report.md" >>"$GITHUB_STEP_SUMMARY"
            cp "$log" "sarif/$((++n)).sarif"
          done
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with: { sarif_file: sarif }
