//go:build !purego

package inflate

import "golang.org/x/sys/cpu"

func (s *stream) fast(c *codes) {
	if !s.portable && cpu.X86.HasBMI2 {
		fastBMI2(s, c)
	} else {
		s.fastPortable(c)
	}
}

// fastBMI2 is fastPortable with its state in registers, of which the compiler runs out.
//
//go:noescape
func fastBMI2(s *stream, c *codes)
