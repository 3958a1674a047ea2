package analyzers

import (
	"fmt"
	"strings"

	"github.com/cldoctor/cldoctor/internal/diagnose"
	"github.com/cldoctor/cldoctor/internal/format/servicefile"
	"github.com/cldoctor/cldoctor/model"
)

var reflectionTarget = NewRule(model.RuleDoc{
	ID:       diagnose.ReflectionTarget,
	Summary:  "A class or constructor that an Android app needs only by reflection, and lacks",
	Severity: model.Warning,
	Finds: "A component without its constructor; a view, a fragment, a start-up initialiser, a Room database, a Glide\n" +
		"module or a Firebase registrar without its class or constructor; a service file whose interface was renamed.",
	Runtime: "`InstantiationException`, `InflateException` or the library's own exception, when the class is first made.\n" +
		"`ServiceLoader` finds no provider.",
	Example: "R8 in full mode keeps `AppDatabase_Impl` and removes its constructor, since no code calls it.",
	Fix:     "Add the keep rule that the finding gives.",
	Limits: "A view or a fragment is an error only if live code has the id of its layout or graph, or of one that\n" +
		"includes it. The libraries are those under `[reflection]` in the config.",
}, func(p *Pass) []model.Finding { return p.defectFindings(diagnose.ReflectionTarget) }, causes)

var madeNouns = map[model.MadeAs]string{model.AsComponent: "the component ", model.AsView: "the view ", model.AsFragment: "the fragment "}

func wordReflectionTarget(d model.Defect) defectText {
	app := d.Sources[0].Title()
	if d.Kind == model.ServiceRenamed {
		return defectText{
			subject: "service " + d.Found, fix: "add -keepnames class " + d.Found + " to the R8 rules",
			message: fmt.Sprintf("ServiceLoader never reads %s%s of %s, because that type has been renamed and the file has not", servicefile.Folder, d.Found, app),
		}
	}
	parameters := strings.Join(d.Made.Parameters, ", ")
	class, keep := madeNouns[d.Made.As]+d.Found, fmt.Sprintf("-keep class %s { <init>(%s); }", d.Found, parameters)
	text := defectText{subject: d.Found, fix: "add " + keep + " to the R8 rules"}
	switch namer := d.Entries[0]; {
	case d.Kind == model.NoConstructor:
		text.message = fmt.Sprintf("%s is made by reflection, and in %s it lacks the constructor (%s)", class, app, parameters)
		if parameters == "" {
			text.message = fmt.Sprintf("%s is made by reflection, and in %s it has no constructor without parameters", class, app)
		}
		text.fix += "; if its source has no such constructor, write one"
	case d.Made.As == model.AsGenerated:
		text.message = fmt.Sprintf("%s lacks %s, which is looked up by name to implement %s", app, class, namer)
		text.fix = fmt.Sprintf("add -keep class %s and %s to the R8 rules; if the build has not generated it, apply the library's annotation processor", namer, keep)
	case d.Expected != "":
		text.message = fmt.Sprintf("%s of %s names %s, which R8 has renamed", namer, app, class)
	case d.Made.As == model.AsComponent:
		text.message = fmt.Sprintf("%s of %s names %s, which cannot be found", namer, app, class)
		text.fix = `add the library that has it, or take the entry out with tools:node="remove"`
	default:
		text.message = fmt.Sprintf("%s of %s names %s, which cannot be found", namer, app, class)
		text.fix += "; if the build never had the class, add its library or correct the name"
	}
	return text
}
