//go:build !field

package art

import "github.com/cldoctor/cldoctor/internal/testkit/recording"

// consult spares the build of the runtime, which takes minutes, wherever its answer is recorded.
var consult = recording.Fixture
