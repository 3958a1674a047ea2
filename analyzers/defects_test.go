package analyzers

import (
	"strings"
	"testing"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/model"
)

// Subjects are part of the fingerprints that users have stored.
func TestEveryDefectIsWordedUnderItsStoredSubject(t *testing.T) {
	subjects := strings.Split("dex,skipped archive,skipped archive,skipped archive,manifest,entry names,trailing bytes,no directory entry,"+
		"compressed nested jar,class path index,not a library of the war,not a library of the war,"+
		"automatic module,automatic module,automatic module,module name,module name,module name,module wanted,module,java.xml,"+
		"repeated entry,multidex gap,dex name,rejected dex,directory,class files,dex count,hasCode,assets,split cycle,missing split,"+
		"loader kind in-memory,dex version,late patch", ",")
	if len(subjects) != int(model.LatePatch) {
		t.Fatalf("%d subjects for %d kinds", len(subjects), model.LatePatch)
	}
	messages := map[string]bool{}
	for i, subject := range subjects {
		d := model.Defect{
			Kind: model.DefectKind(i + 1), Loader: &model.Loader{Name: "culprit", Kind: &model.Kind{Name: "in-memory"}},
			Sources: []*model.Source{{Name: "culprit.jar"}, {Name: "other.jar"}}, In: &model.Artifact{Name: "culprit.apk"},
			Entries: []string{"a", "b", "c"}, Modules: []string{"m", "n"}, Packages: []model.Name{model.ClassName("p")}, Found: "java.xml", Expected: "wanted",
		}
		text := defectWords[diagnose.OwnRule(d.Kind)](d)
		if text.subject != subject || !strings.Contains(text.message, "culprit") || text.fix == "" || messages[text.message] {
			t.Errorf("kind %d: %+v, want the subject %q and a message of its own", d.Kind, text, subject)
		}
		messages[text.message] = true
	}
}
