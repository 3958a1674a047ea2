package evidence_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/internal/evidence"
	"github.com/cldoctor/cldoctor/internal/gate/buildfile"
	"github.com/cldoctor/cldoctor/internal/testkit/classgen"
)

const mainClass = "com/shop/app/Main"

var shop = library("com.shop:shop:1.0", "com/shop/util/Texts").with(classgen.New(mainClass).Main())

func running(inputs ...string) cldoctor.Options {
	return cldoctor.Options{Inputs: inputs, Entries: []string{"com.shop.app.Main"}}
}

func merge(t *testing.T, libs ...lib) string {
	var entries []classgen.Entry
	for _, l := range libs {
		entries = append(entries, l.entries()...)
	}
	return classgen.WriteJar(t, filepath.Join(t.TempDir(), "shop-1.0.jar"), entries...)
}

func TestShadedLibrariesStayLibraries(t *testing.T) {
	toolbox := library("net.quince:toolbox:1.0", "net/quince/toolbox/Lists").withoutPOM().declaring(on(tokens.id))
	module := library("com.shop:orders:1.0", "com/shop/orders/Order")
	fat := merge(t, shop, module, web.declaring(on(json1.id), on("org.fig:tls:1", optional)), json2, toolbox)
	repository := t.TempDir()
	publish(t, repository, toolbox, library("net.quince:toolbox:2.0", "net/quince/toolbox/Lists", "net/quince/toolbox/New").withoutPOM())
	for from, want := range map[string]string{evidence.None: "shipped", repository: "differs: toolbox 1.0 requires"} {
		d := deploy(t, running(fat), nil, from)
		for class, own := range map[string]bool{
			mainClass: true, "com/shop/util/Texts": true, "com/shop/orders/Order": true, caller: false, "net/quince/toolbox/Lists": false,
		} {
			if d.owns(class) != own {
				t.Errorf("IsOwn(%s) = %v", class, !own)
			}
		}
		expect(t, d.judge(mainClass, "org/plum/tokens/Token"), "differs: own code")
		expect(t, d.judge(caller, "org/fig/tls/Engine"), "shipped: acme-web 1.0 declares org.fig:tls optional")
		expect(t, d.judge(caller, "org/pear/json/Reader"), "differs: 2.0 is present")
		expect(t, d.judge("net/quince/toolbox/Lists", "org/plum/tokens/Token"), want)
	}
}

func TestARelocatedCopyIsNotTheLibrary(t *testing.T) {
	shaded := library("x.y:bundle:1", "x/y/A").with(library(json1.id, "x/y/shaded/org/pear/json/Reader").entries()...)
	d := deploy(t, cldoctor.Options{Inputs: copies(t, web.declaring(on(json1.id)), shaded)}, nil, evidence.None)
	expect(t, d.judge(caller, "org/pear/json/Reader"), "differs: absent")
}

func TestEntryJar(t *testing.T) {
	const licence = "<licenses><license><name>MIT</name></license></licenses>"
	published := shop
	published.xml = licence
	for name, c := range map[string]struct {
		jar         lib
		class, want string
	}{
		"undeclared":           {shop, "org/pear/json/Reader", "differs: own code"},
		"its own class":        {shop.declaring(on("com.shop:util:1", optional)), "com/shop/util/Gone", "differs: own code"},
		"required":             {shop.declaring(on(json1.id)), "org/pear/json/Reader", "differs: own code"},
		"optional":             {shop.declaring(on(json1.id, optional)), "org/pear/json/Reader", "shipped: optional"},
		"provided":             {shop.declaring(on(json1.id, provided)), "org/pear/json/Reader", "differs: own code"},
		"provided, in a tool":  {published.declaring(on(json1.id, provided)), "org/pear/json/Reader", "shipped: provided"},
		"optional in a bundle": {shop.with(append(slices.Clone(shop.extra), classgen.Manifest("Import-Package: org.pear.json;resolution:=optional"))...), "org/pear/json/Reader", "shipped: optional"},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, deploy(t, running(copies(t, c.jar)...), nil, evidence.None).judge(mainClass, c.class), c.want)
		})
	}
}

func TestAnInstalledApplicationIsStillOwnCode(t *testing.T) {
	repository := t.TempDir()
	jar := publish(t, repository, shop)
	if deploy(t, running(jar), nil, repository).owns(mainClass) {
		t.Error("a tool that was downloaded is own code")
	}
	classgen.WriteDir(t, filepath.Dir(jar), classgen.Text("_remote.repositories", "#note\r\nshop-1.0.jar>=\r\n"))
	if !deploy(t, running(jar), nil, repository).owns(mainClass) {
		t.Error("what mvn install put there is no own code")
	}
}

func TestExcludedByTheApplicationsPOM(t *testing.T) {
	app := shop.declaring(on(web.id, excluding("org.plum", "tokens")))
	d := deploy(t, running(copies(t, app, web.declaring(on(tokens.id), on(json1.id)))...), nil, evidence.None)
	expect(t, d.judge(caller, "org/plum/tokens/Token"), "excluded: the build excludes org.plum:tokens, which acme-web 1.0 requires")
	expect(t, d.judge(caller, "org/pear/json/Reader"), "differs: absent")
}

func TestWhatAPluginPasses(t *testing.T) {
	info, err := buildfile.ReadInfo("testdata/build-info-1.json")
	check(t, err)
	jar := classgen.WriteJar(t, filepath.Join(t.TempDir(), "renamed.jar"), web.withoutPOM().entries()...)
	info.ClassPath[0].Path = jar
	d := deploy(t, cldoctor.Options{Inputs: append(copies(t, json2), jar)}, info, evidence.None)
	expect(t, d.judge(caller, "org/pear/json/Reader"), "differs: acme-web 1.0 declares org.pear:pear-json:1.0, and 2.0 is present")
	expect(t, d.judge(caller, "org/plum/tokens/Token"), "excluded: org.plum:tokens")
	expect(t, d.judge(caller, "org/fig/logging/Log"), "excluded: org.fig:logging")
	expect(t, d.judge(caller, "org/lime/tls/Engine"), "shipped: optional")
	expect(t, d.judge(caller, "org/date/pool/Pool"), "differs: absent")
	if withPOM, jars := d.Counts(); withPOM != 2 || jars != 2 {
		t.Errorf("a POM for %d of %d jars", withPOM, jars)
	}
}

func TestALibrarysPOMSpeaksForWhatItBundles(t *testing.T) {
	bundle := library("com.acme:acme-all:1.0", "com/acme/All").with(web.declaring(on(json1.id)).entries()...)
	d := deploy(t, cldoctor.Options{Inputs: copies(t, bundle)}, nil, evidence.None)
	expect(t, d.judge(caller, "org/pear/json/Reader"), "shipped: acme-all 1.0 declares no dependency")
}

func TestAMainClassInNoPackage(t *testing.T) {
	app := library("x:app:1", "com/shop/util/Texts").with(classgen.New("Main").Main()).withoutPOM()
	for jar, own := range map[string]bool{merge(t, app): true, merge(t, app, json1.withoutPOM()): false} {
		d := deploy(t, cldoctor.Options{Inputs: []string{jar}, Entries: []string{"Main"}}, nil, evidence.None)
		if !d.owns("Main") || d.owns("org/pear/json/Reader") || own && !d.owns("com/shop/util/Texts") {
			t.Errorf("wrong owners where the jar is all own code: %v", own)
		}
	}
}

func TestManagedExclusionsOfTheApplicationHoldAtAnyDepth(t *testing.T) {
	for managed, want := range map[string]string{web.id: "excluded: the build excludes org.plum:tokens", json1.id: "differs: absent"} {
		app := library("net.shop:shop:1").with(classgen.New("net/shop/Main").Main()).declaring(on("com.acme:starter:1"))
		app.xml += "<dependencyManagement><dependencies>" + on(managed, excluding("org.plum", "*")) + "</dependencies></dependencyManagement>"
		inputs := copies(t, app, library("com.acme:starter:1", "a/A").declaring(on(web.id)), web.declaring(on(tokens.id)))
		d := deploy(t, cldoctor.Options{Inputs: inputs, Entries: []string{"net.shop.Main"}}, nil, evidence.None)
		expect(t, d.judge(caller, "org/plum/tokens/Token"), want)
	}
}
