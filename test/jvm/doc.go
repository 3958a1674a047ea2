// Package jvm holds the tests that compare cldoctor with a real JVM. They use
// the command line alone, and share no logic with the product.
//
// To keep the files of a disagreement, run with -artifacts -outputdir DIR.
package jvm
