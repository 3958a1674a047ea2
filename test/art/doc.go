// Package art tests cldoctor against a real ART, and against the API levels of Android.
package art
