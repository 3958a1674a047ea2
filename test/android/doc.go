// Package android tests the cldoctor binary on Android inputs that dx, smali and aapt2 build.
package android
