package android

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/cli/command"
	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m, command.Run) }
