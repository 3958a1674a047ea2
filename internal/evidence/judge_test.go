package evidence_test

import (
	"encoding/binary"
	"sync"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
	"github.com/cldoctor/cldoctor/model"
)

const caller = "com/acme/web/Server"

var (
	web     = library("com.acme:acme-web:1.0", caller)
	json1   = library("org.pear:pear-json:1.0", "org/pear/json/Reader", "org/pear/json/Gone", "org/pear/json/old/Parser")
	json2   = library("org.pear:pear-json:2.0", "org/pear/json/Reader")
	tokens  = library("org.plum:tokens:1.0", "org/plum/tokens/Token")
	licence = classgen.Text("META-INF/LICENSE", "")
	// Nothing in its coordinates hints at its package.
	toolbox = library("net.quince:toolbox:1.0", "fancy/collect/Lists")
)

// moduleInfo is the descriptor of a module that requires one other.
func moduleInfo(required string, static bool) classgen.File {
	var data []byte
	u2 := func(values ...uint16) {
		for _, v := range values {
			data = binary.BigEndian.AppendUint16(data, v)
		}
	}
	u2(0xCAFE, 0xBABE, 0, 53, 8)
	for _, text := range []string{"module-info", "Module", "com.acme.web", required} {
		data = append(append(data, 1, 0, byte(len(text))), text...)
	}
	data = append(data, 7, 0, 1, 19, 0, 3, 19, 0, 4)
	u2(0x8000, 5, 0, 0, 0, 0, 1, 2, 0, 22, 6, 0, 0, 1, 7, map[bool]uint16{true: 0x40}[static], 0, 0, 0, 0, 0)
	return classgen.File{Name: "META-INF/versions/9/module-info.class", Data: data}
}

func using(from string, classes ...string) classgen.Entry {
	var body []classgen.Op
	for _, class := range classes {
		body = append(body, classgen.Construct(class))
	}
	return classgen.New(from).Main(body...)
}

func TestJudge(t *testing.T) {
	servlets := library("jakarta.servlet:jakarta.servlet-api:6.0", "jakarta/servlet/Filter")
	acme := func(name, class string) lib { return library("com.acme:acme-"+name, class).withoutPOM() }
	webOnCore := web.withoutPOM().with(using("com/acme/web/B", "com/acme/core/Core"))
	oldServlets := "javax.servlet:javax.servlet-api:4.0"
	fork, harbour := library("net.fig:fork:1", tokens.classes...), library("org.lime.harbour:harbour-dock:1.0", "org/lime/harbour/Dock")
	bundle := library("org.pear:bundle:1").declaring(on(json1.id), on(tokens.id))
	shading := func(class string) lib {
		return json1.declaring(on(tokens.id)).with(classgen.Pom("org.plum", "tokens", "1.0"), classgen.New(class))
	}
	hosting := func(class string) lib {
		return library("org.apple.pearproject:core:1").with(classgen.Pom("org.lime.harbour", "harbour-dock", "2.0"), classgen.New(class))
	}
	imports := classgen.Manifest(`Import-Package: a.b;version="[1,2)",org.pear.json;version="[1,2)";resolution:=optional`)
	for name, c := range map[string]struct {
		path, repository []lib
		class, want      string
	}{
		"required":            {[]lib{web.declaring(on(json1.id))}, nil, "org/pear/json/Reader", "differs: acme-web 1.0 requires org.pear:pear-json:1.0, which is absent"},
		"optional":            {[]lib{web.declaring(on(json1.id, optional))}, nil, "org/pear/json/Reader", "shipped: acme-web 1.0 declares org.pear:pear-json optional"},
		"provided":            {[]lib{web.declaring(on(oldServlets, provided))}, nil, "javax/servlet/Filter", "shipped: provided"},
		"only for tests":      {[]lib{web.declaring(on(json1.id, "<scope>test</scope>"))}, nil, "org/pear/json/Reader", "shipped: declares no dependency"},
		"no POM":              {[]lib{web.withoutPOM()}, nil, "org/pear/json/Reader", "shipped: no POM"},
		"optional wins ties":  {[]lib{web.declaring(on("org.pear:xml-one:1"), on("org.pear:xml-two:1", optional))}, nil, "org/pear/xml/Thing", "shipped: optional"},
		"only the group fits": {[]lib{web.declaring(on("org.pear:one:1", optional), on("org.pear:two:1"))}, nil, "org/pear/Thing", "differs: org.pear:two"},
		"required by another": {[]lib{web.declaring(on(json1.id, optional)), tokens.declaring(on(json1.id))}, nil, "org/pear/json/Reader", "differs: tokens 1.0 requires"},
		"the closer name":     {[]lib{web.declaring(on(json1.id), on("org.pear:pear-xml:1", optional))}, nil, "org/pear/json/Reader", "differs: pear-json"},
		"by elimination":      {[]lib{web.declaring(on(toolbox.id), on(json1.id, optional))}, nil, "fancy/collect/Lists", "differs: toolbox"},
		"by contents":         {[]lib{web.declaring(on(tokens.id), on(toolbox.id, optional))}, []lib{toolbox}, "fancy/collect/Lists", "shipped: toolbox optional"},
		"known to lack it":    {[]lib{web.declaring(on(toolbox.id))}, []lib{toolbox}, "other/Thing", "shipped: declares no dependency"},
		"replaced":            {[]lib{web.declaring(on(tokens.id)), library("x.y:stand-in:1", tokens.classes...)}, nil, "other/Thing", "shipped: declares no dependency"},
		"POM in repository":   {[]lib{web.withoutPOM()}, []lib{web.withoutPOM().declaring(on(json1.id))}, "org/pear/json/Reader", "differs: requires"},
		"another jar's size":  {[]lib{web.withoutPOM().with(classgen.Text("a", ""))}, []lib{web.withoutPOM().declaring(on(json1.id))}, "org/pear/json/Reader", "shipped: no POM"},

		"transitive":            {[]lib{web.declaring(on(json1.id)), json1.declaring(on(tokens.id))}, nil, "org/plum/tokens/Token", "differs: pear-json 1.0 requires org.plum:tokens"},
		"transitive, both gone": {[]lib{web.declaring(on(json1.id))}, []lib{json1.declaring(on(toolbox.id)), toolbox}, "fancy/collect/Lists", "differs: toolbox"},
		"transitive optional":   {[]lib{web.declaring(on(json1.id)), json1.declaring(on(tokens.id, optional))}, nil, "org/plum/tokens/Token", "shipped"},
		"another jar's POM":     {[]lib{web.withoutPOM(), json1.declaring(on(tokens.id))}, nil, "org/plum/tokens/Token", "differs: pear-json 1.0 requires"},
		"another's, loosely":    {[]lib{web.withoutPOM(), json1.declaring(on(tokens.id))}, nil, "org/plum/other/Thing", "shipped"},
		"a library excludes it": {
			[]lib{web.declaring(on(tokens.id)), library("com.acme:client:1", "a/A").declaring(on(web.id, excluding("org.plum", "*")))},
			nil, "org/plum/tokens/Token", "shipped: client 1 excludes org.plum:tokens",
		},
		"excluded, but required elsewhere": {
			[]lib{web.declaring(on(tokens.id)), library("com.acme:client:1", "a/A").declaring(on(web.id, excluding("org.plum", "*"))), library("com.acme:b:1", "b/B").declaring(on(tokens.id))},
			nil, "org/plum/tokens/Token", "differs: absent",
		},

		"member, other version":   {[]lib{web.declaring(on(json1.id)), json2}, nil, "org/pear/json/Reader", "differs: declares org.pear:pear-json:1.0, and 2.0 is present"},
		"member, same version":    {[]lib{web.declaring(on(json2.id)), json2}, nil, "org/pear/json/Reader", "shipped: the version present"},
		"member, undeclared":      {[]lib{web.withoutPOM(), json2}, nil, "org/pear/json/Reader", "differs: another version than pear-json 2.0"},
		"member, own jar":         {[]lib{web}, nil, caller, "shipped: both ends"},
		"member, one family":      {[]lib{web.withoutPOM(), library("com.acme:acme-core:1.0", "com/acme/Core").withoutPOM()}, nil, "com/acme/Core", "shipped: one release"},
		"member, split family":    {[]lib{web.withoutPOM(), library("com.acme:acme-core:1.1", "com/acme/Core").withoutPOM()}, nil, "com/acme/Core", "differs: acme-core 1.1"},
		"member, inherited":       {[]lib{web.declaring(on(json1.id)).with(classgen.New("com/acme/web/Sub").Extends("org/pear/json/Reader")), json2}, nil, "com/acme/web/Sub", "differs: 2.0 is present"},
		"class removed":           {[]lib{web.declaring(on(json1.id, optional)), json2}, nil, "org/pear/json/Gone", "differs: 2.0 is present"},
		"class removed, no POM":   {[]lib{web.withoutPOM(), json2.withoutPOM()}, nil, "org/pear/json/Gone", "differs"},
		"class never there":       {[]lib{web.declaring(on(json2.id)), json2}, nil, "org/pear/json/Gone", "shipped"},
		"package removed":         {[]lib{web.declaring(on(json1.id, provided)), json2}, nil, "org/pear/json/old/Parser", "differs: 2.0 is present"},
		"package of an extension": {[]lib{web.declaring(on(json1.id), on("org.pear:pear-json-yaml:1.0", optional)), json2}, nil, "org/pear/json/yaml/Parser", "shipped: optional"},
		"package removed, undeclared": {
			[]lib{web.with(using("com/acme/web/B", "org/pear/json/Reader")), json2}, []lib{json1, json2}, "org/pear/json/old/Parser", "differs: pear-json 1.0 has it",
		},
		"split family":                 {[]lib{webOnCore, acme("util:1.0", "com/acme/util/U"), acme("core:2.0", "com/acme/core/Core")}, nil, "com/acme/core/old/Gone", "differs: acme-web 1.0 and acme-core 2.0 are released together"},
		"whole family":                 {[]lib{webOnCore, acme("util:1.0", "com/acme/util/U"), acme("core:1.0.1", "com/acme/core/Core")}, nil, "com/acme/core/extra/Gone", "shipped"},
		"two families":                 {[]lib{webOnCore, acme("web-util:1.0", "com/acme/util/U"), acme("core:2.0", "com/acme/core/Core")}, nil, "com/acme/core/extra/Gone", "shipped"},
		"extension of another release": {[]lib{webOnCore, library("com.acme:acme:2.0", "com/acme/core/Core")}, nil, "com/acme/core/old/Gone", "differs: released together"},
		"internals removed":            {[]lib{web.withoutPOM(), json2}, nil, "org/pear/json/impl/Binder", "differs: pear-json 2.0"},
		"an unknown extension":         {[]lib{web.withoutPOM(), json2}, nil, "org/pear/json/yaml/Parser", "shipped"},
		"used throughout":              {[]lib{web.withoutPOM().with(using("com/acme/web/A", "org/plum/a/A"), using("com/acme/web/B", "org/plum/a/A"), using("com/acme/web/C", "org/plum/b/B"))}, nil, "org/plum/b/B", "differs: most classes"},
		"used in a corner":             {[]lib{web.withoutPOM().with(using("com/acme/web/A", "org/plum/a/A"), using("com/acme/web/B", "org/fig/a/A"), using("com/acme/web/C", "org/lime/b/B"))}, nil, "org/plum/a/A", "shipped: no POM"},
		"guest in a package":           {[]lib{web.withoutPOM(), visiting("org/pear/json/Base")}, nil, "org/pear/json/Reader", "shipped"},
		"embedded package":             {[]lib{web.withoutPOM(), visiting("java/lang/Object")}, nil, "org/pear/json/Reader", "differs"},
		"shared package":               {[]lib{web.declaring(on("com.acme:acme-context:1.0"))}, nil, "com/acme/web/Context", "differs: acme-context"},

		"package of a sister, after an upgrade": {[]lib{web.declaring(on("org.pear:pear-json:2.0")), library("org.pear:pear-json:2.1", json2.classes...)}, nil, "org/pear/json/bind/Binder", "shipped"},
		"package added since":                   {[]lib{web.declaring(on("org.pear:pear-json:2.1")), json2}, nil, "org/pear/json/bind/Binder", "differs: 2.0 is present"},

		"stand-in":               {[]lib{web.declaring(on(tokens.id)), fork.declaring(on(web.id)).with(licence)}, nil, "org/plum/tokens/Gone", "shipped: fork 1 stands in for tokens"},
		"stand-in, in-house":     {[]lib{web.declaring(on(tokens.id)), fork.declaring(on(web.id))}, nil, "org/plum/tokens/Gone", "differs"},
		"stand-in for another":   {[]lib{web.declaring(on(tokens.id)), fork.declaring(on("com.acme:acme-web:0.9")).with(licence)}, nil, "org/plum/tokens/Gone", "differs"},
		"there with classifier":  {[]lib{web.declaring(on(toolbox.id, "<classifier>linux</classifier>")), library(toolbox.id)}, nil, "other/Thing", "shipped"},
		"shaded away":            {[]lib{web.withoutPOM(), shading("org/pear/shaded/org/plum/tokens/Token")}, nil, "org/plum/tokens/Token", "shipped"},
		"shaded, and flattened":  {[]lib{web.withoutPOM(), shading("org/pear/shaded/org/plum/tokens/Token"), bundle}, nil, "org/plum/tokens/Token", "shipped"},
		"flattened, not shaded":  {[]lib{web.withoutPOM(), json1, bundle}, nil, "org/plum/tokens/Token", "differs: bundle 1 requires"},
		"moved by its host":      {[]lib{web.declaring(on(harbour.id, provided)), hosting("org/pearproject/harbour/Dock")}, []lib{harbour}, "org/lime/harbour/Dock", "shipped: provided"},
		"kept by its host":       {[]lib{web.declaring(on(harbour.id, provided)), hosting("org/lime/harbour/Pier")}, []lib{harbour}, "org/lime/harbour/Dock", "differs: 2.0 is present"},
		"left out in shading":    {[]lib{library(web.id, caller, "com/acme/shaded/org/plum/A").withoutPOM()}, nil, "com/acme/shaded/org/plum/B", "shipped"},
		"rest of its package":    {[]lib{web.withoutPOM()}, nil, "com/acme/web/Other", "differs: without this class"},
		"another javax standard": {[]lib{web.withoutPOM(), servlets, library("net.fig:hints:1", "javax/servlet/Hint")}, nil, "javax/servlet/Filter", "differs: there is only jakarta"},
		"an older javax":         {[]lib{web.withoutPOM(), servlets, library(oldServlets, "javax/servlet/Hint")}, nil, "javax/servlet/Filter", "differs: another version than javax.servlet-api"},

		"optional import":         {[]lib{web.withoutPOM().with(imports)}, nil, "org/pear/json/Reader", "shipped: imports org.pear.json as optional"},
		"optional import, skewed": {[]lib{web.withoutPOM().with(imports), json2}, nil, "org/pear/json/Gone", "differs"},
		"requires static":         {[]lib{web.withoutPOM().with(moduleInfo("org.pear.json", true))}, nil, "org/pear/json/Reader", "shipped: only to compile"},
		"requires":                {[]lib{web.withoutPOM().with(moduleInfo("org.pear.json", false))}, nil, "org/pear/json/Reader", "differs: requires the module"},
		"requires an API":         {[]lib{web.withoutPOM().with(moduleInfo("org.pear.json.api", false))}, nil, "org/pear/json/yaml/Parser", "differs: requires the module"},
		"beside a present API":    {[]lib{web.withoutPOM().with(moduleInfo("org.pear.json.api", false)), json2}, nil, "org/pear/json/yaml/Parser", "shipped"},
		"below a present module":  {[]lib{web.withoutPOM().with(moduleInfo("org.pear.json", false)), json2}, nil, "org/pear/json/yaml/Parser", "shipped"},
		"unnamed package":         {[]lib{web.withoutPOM(), library("org.plum:scripts:1.0", "Script")}, nil, "Gone", "shipped"},

		"javax on jakarta": {[]lib{web.declaring(on(oldServlets, provided)), servlets}, nil, "javax/servlet/Filter", "differs: written for javax.servlet, and there is only jakarta.servlet"},
		"jakarta on javax": {[]lib{web.with(using("com/acme/web/B", "javax/crypto/Cipher")), library(oldServlets, "javax/servlet/Filter")}, nil, "jakarta/servlet/Filter", "differs: there is only javax.servlet"},
		"javax excluded for jakarta": {
			[]lib{web.declaring(on(oldServlets)), servlets, library("com.acme:client:1", "a/A").declaring(on(web.id, excluding("javax.servlet", "*")))},
			[]lib{library(oldServlets, "javax/servlet/Filter")}, "javax/servlet/Filter", "differs: only jakarta.servlet",
		},
		"javax, optionally": {[]lib{web.declaring(on(oldServlets, provided, optional)), servlets}, nil, "javax/servlet/Filter", "shipped: optional"},
		"javax and jakarta": {[]lib{web.with(using("com/acme/web/B", "jakarta/servlet/Filter")), servlets}, nil, "javax/servlet/Filter", "shipped: both"},

		"public API":        {[]lib{web}, nil, "java/lang/Thread", "differs: jdk 17"},
		"newer API":         {[]lib{web}, nil, "java/lang/foreign/Arena", "differs: jdk 17"},
		"removed module":    {[]lib{web}, nil, "javax/xml/bind/JAXBContext", "differs: jdk 17"},
		"removed, optional": {[]lib{web.declaring(on("javax.xml.bind:jaxb-api:2.3", optional))}, nil, "javax/xml/bind/JAXBContext", "shipped: optional"},
		"internal API":      {[]lib{web}, nil, "sun/nio/ch/DirectBuffer", "differs: it was built for a Java"},
	} {
		t.Run(name, func(t *testing.T) {
			repository := evidence.None
			if c.repository != nil {
				repository = t.TempDir()
				publish(t, repository, c.repository...)
			}
			expect(t, deploy(t, cldoctor.Options{Inputs: copies(t, c.path...)}, nil, repository).judge(caller, c.class), c.want)
		})
	}
}

func TestLibraryForALaterJavaVouchesForItsDependency(t *testing.T) {
	user := func(release int, dependencies ...string) lib {
		return library("org.pear:tool:1").declaring(dependencies...).with(classgen.New("org/pear/Tool").Release(release), licence)
	}
	const packer, binder = "java/util/jar/Pack200", "javax/xml/bind/JAXBContext"
	for name, c := range map[string]struct {
		user  lib
		class string
		want  bool
	}{
		"built without the class": {user(17, on(web.id)), packer, true},
		"built with it":           {user(11, on(web.id)), packer, false},
		"for another version":     {user(17, on("com.acme:acme-web:2.0")), packer, false},
		"only optionally":         {user(17, on(web.id, optional)), packer, false},
		"in-house":                {user(17, on(web.id)).with(classgen.New("org/pear/Tool").Release(17)), packer, false},
		"a class of a later Java": {user(17, on(web.id)), "java/lang/foreign/Arena", false},
		"with a replacement":      {user(17, on(web.id), on("javax.xml.bind:bind-api:2.3")), binder, false},
	} {
		v := deploy(t, cldoctor.Options{Inputs: copies(t, web, c.user)}, nil, evidence.None).judge(caller, c.class)
		if !v.Differs || v.Vouched != c.want {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func TestShadedPackageIsNotItsNeighboursPart(t *testing.T) {
	const shaded = "com/acme/web/shaded/org/lime/Cart"
	fat := library("com.acme:runtime:1", shaded, "com/acme/web/extra/guard/Lock").withoutPOM().with(
		classgen.Pom("com.acme.web.extra", "web-guard", "1.4"), classgen.Pom("org.lime", "lime", "2"))
	d := deploy(t, cldoctor.Options{Inputs: copies(t, fat)}, nil, evidence.None)
	expect(t, d.judge(shaded, "org/plum/Token"), "shipped: runtime 1")
	expect(t, d.judge("com/acme/web/extra/guard/Lock", "org/plum/Token"), "shipped: web-guard 1.4")
}

func TestVerdictNamesTheDependencyAsDeclared(t *testing.T) {
	d := deploy(t, cldoctor.Options{Inputs: copies(t, web.declaring(on(json1.id), on(tokens.id)), json2)}, nil, evidence.None)
	var all sync.WaitGroup
	for class, want := range map[string]lib{"org/pear/json/Reader": json1, "org/pear/json/Gone": json1, "org/plum/tokens/Token": tokens} {
		all.Go(func() {
			if got := d.judge(caller, class).Dependency; got != want.coordinates() {
				t.Errorf("%s: got %s, want %s", class, got, want.id)
			}
		})
	}
	all.Wait()
}

func TestDexHasNoEvidence(t *testing.T) {
	own, foreign := model.ClassName("com/acme/Main"), model.ClassName("org/pear/Util")
	source := &model.Source{Name: "app.apk!/classes.dex", DexVersion: 35, Classes: []model.Name{own, foreign}}
	g := *deploy(t, cldoctor.Options{Inputs: copies(t, web)}, nil, evidence.None).graph
	g.Loaders = []*model.Loader{{Kind: g.Loaders[0].Kind, Path: []model.Element{{Source: source, Own: true, OwnClasses: model.Patterns{"com.acme."}}}}}
	bare := evidence.NewRun(nil, nil).Of(new(g))
	expect(t, bare.Judge(evidence.Reference{From: own, Source: source, Class: model.ClassName("org/plum/Token"), MissingClass: true}), "shipped: bare dex")
	g.Roots = []model.Root{{Class: own, Loader: g.Loaders[0], Kind: model.ComponentRoot}}
	e := evidence.NewRun(nil, nil).Of(&g)
	missing := func(from model.Name, class string) evidence.Verdict {
		return e.Judge(evidence.Reference{From: from, Source: source, Class: model.ClassName(class), MissingClass: true})
	}
	expect(t, missing(own, "org/plum/Token"), "differs: own code")
	expect(t, missing(foreign, "org/plum/Token"), "shipped")
	expect(t, missing(foreign, "org/pear/Gone"), "differs: another version")
	expect(t, e.Judge(evidence.Reference{From: foreign, Source: source, Class: own, Target: source}), "differs")
	expect(t, e.Judge(evidence.Reference{Class: model.ClassName("a/Root"), MissingClass: true}), "differs: names it")
}

// visiting is a library with one class in the package of another.
func visiting(super string) lib {
	classes := []string{"net/fig/Cloud"}
	for letter := 'A'; letter <= 'Z'; letter++ {
		classes = append(classes, "net/fig/"+string(letter))
	}
	return library("net.fig:cloud:1.0", classes...).with(classgen.New("org/pear/json/Extra").Extends(super))
}
