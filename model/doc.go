// Package model describes a deployment: sources of classes, the loaders that
// search them, the platform beneath, and the findings about them.
//
// It opens no file. A Graph and all that it refers to are read-only once built,
// and safe for concurrent use. A class's identity is its name together with its
// defining loader.
package model
