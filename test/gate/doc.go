// Package gate tests cldoctor as a build uses it: through the command, the
// plugins and the action, on good input and on bad.
package gate
