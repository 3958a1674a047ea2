package command

import (
	"testing"

	"github.com/cldoctor/cldoctor/internal/cli/inspect"
	"github.com/cldoctor/cldoctor/internal/testkit"
)

func TestRulesPageIsCurrent(t *testing.T) {
	docs, _ := ruleDocs()
	testkit.Golden(t, "../../../docs/rules.md", inspect.RulesPage(docs))
}
