//go:build oracle || field

package recording

// Live says that the real tools run.
const Live = true
