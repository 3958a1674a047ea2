# Checks what the build made: annotations, a job summary, code scanning and the HTML report.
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
      - uses: actions/setup-java@v5
        with: { distribution: temurin, java-version: 17 }
      - run: mvn --batch-mode package -DskipTests
      - uses: YOUR-ORG/cldoctor/integrations/github-action@main
        id: cldoctor
        with:
          paths: target/app.war
          arguments: |
            --release=17
            --anchor=pom.xml
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.cldoctor.outputs.reports != '' }}
        with:
          name: cldoctor-report
          path: ${{ steps.cldoctor.outputs.reports }}/report.html
