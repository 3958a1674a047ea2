//go:build field

package art

import "github.com/cldoctor/cldoctor/internal/testkit/recording"

var consult = recording.Output
