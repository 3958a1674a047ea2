//go:build !amd64 || purego

package inflate

func (s *stream) fast(c *codes) { s.fastPortable(c) }
