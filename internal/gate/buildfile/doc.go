// Package buildfile connects a report to the Maven or Gradle build behind it.
//
// ReadInfo reads the file through which a build plugin hands over the resolved
// class path. Annotate puts each finding on the line that declares its
// dependency and words its fix in the build's own syntax.
//
// Build files are read as text and never run. They only decorate findings, so
// one that cannot be read is passed over and never changes a check's result.
package buildfile
