package android

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/internal/format/androidxml"
	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

const (
	manifestName = "AndroidManifest.xml"

	firstWithComponentFactory = 28
	firstWithZygotePreload    = 29
)

// manifest is what AndroidManifest.xml says about class loading.
type manifest struct {
	pkg, versionCode string
	// split is empty for a base APK. dependency is the split that it builds on.
	split, dependency string
	// minSDK and targetSDK are zero where a resource holds them.
	minSDK, targetSDK int
	isolatedSplits    bool
	delegateLast      bool
	withoutCode       bool
	// instruments is the package of the app that this one tests, if it is another.
	instruments string
	libraries   []string
	// application is the Application class, if there is one.
	application string
	components  []component
	metaData    []metaData
	// nativeLibraries are those that it asks of the device.
	nativeLibraries []string
	// needsSplits says that it cannot be installed alone.
	needsSplits bool
}

// metaData is where libraries name classes to instantiate.
type metaData struct{ name, value string }

// component is a class that the system instantiates.
type component struct {
	class string
	kind  model.RootKind
	// split has its code; empty for the base.
	split string
	// since is the first level that uses it.
	since int
	// private says that only the app's code can start it, and only by its name.
	private bool
}

func newManifest(root *androidxml.Element) (*manifest, error) {
	if root.Name != "manifest" {
		return nil, fmt.Errorf("its root element is <%s>, not <manifest>", root.Name)
	}
	m := &manifest{
		pkg: root.Attributes["package"], versionCode: root.Attributes["android:versionCode"],
		split: root.Attributes["split"], isolatedSplits: root.Attributes["android:isolatedSplits"] == "true",
		needsSplits: root.Attributes["android:isSplitRequired"] == "true" || root.Attributes["android:requiredSplitTypes"] != "",
		minSDK:      1, targetSDK: 1,
	}
	for _, sdk := range root.All("uses-sdk") {
		m.minSDK = sdkLevel(cmp.Or(sdk.Attributes["android:minSdkVersion"], "1"))
		m.targetSDK = sdkLevel(cmp.Or(sdk.Attributes["android:targetSdkVersion"], strconv.Itoa(m.minSDK)))
	}
	for _, uses := range root.All("uses-split") {
		m.dependency = cmp.Or(m.dependency, uses.Attributes["android:name"])
	}
	for _, e := range root.All("instrumentation") {
		if target := e.Attributes["android:targetPackage"]; target != m.pkg {
			m.instruments = cmp.Or(m.instruments, target)
		}
		m.add(e, "android:name", model.ComponentRoot, 0)
	}
	if applications := root.All("application"); len(applications) > 0 {
		m.readApplication(applications[0])
	}
	return m, nil
}

// sdkLevel takes a codename for a preview of the newest level.
func sdkLevel(text string) int {
	if level, err := strconv.Atoi(text); err == nil || text == androidxml.Reference || isPlaceholder(text) {
		return level
	}
	return platform.NewestAndroid
}

// isPlaceholder recognises what the build of an app fills into an AAR's manifest.
func isPlaceholder(text string) bool { return strings.Contains(text, "${") }

func (m *manifest) readApplication(app *androidxml.Element) {
	m.delegateLast = app.Attributes["android:classLoader"] == "dalvik.system.DelegateLastClassLoader"
	m.withoutCode = app.Attributes["android:hasCode"] == "false"
	if m.split == "" && m.instruments == "" {
		m.application = m.className(app.Attributes["android:name"])
		m.add(app, "android:name", model.StartupRoot, 0)
		m.add(app, "android:backupAgent", model.ComponentRoot, 0)
		m.add(app, "android:zygotePreloadName", model.ComponentRoot, firstWithZygotePreload)
		// The system falls back to its own factory.
		m.add(app, "android:appComponentFactory", model.OptionalRoot, firstWithComponentFactory)
	}
	m.needsSplits = m.needsSplits || app.Attributes["android:isSplitRequired"] == "true"
	for _, library := range app.All("uses-native-library") {
		m.nativeLibraries = append(m.nativeLibraries, library.Attributes["android:name"])
	}
	for _, library := range app.All("uses-library", "uses-static-library", "uses-sdk-library") {
		if name := library.Attributes["android:name"]; name != "" {
			m.libraries = append(m.libraries, name)
		}
	}
	m.readMetaData(app)
	for _, e := range app.All("activity", "service", "receiver", "provider") {
		kind := model.ComponentRoot
		switch enabled := e.Attributes["android:enabled"]; {
		case strings.HasPrefix(e.Attributes["tools:node"], "remove"):
			continue
		case enabled == "false":
			kind = model.OptionalRoot
		case e.Name == "provider" && enabled != androidxml.Reference:
			kind = model.StartupRoot
		}
		m.add(e, "android:name", kind, 0)
		m.readMetaData(e)
	}
}

func (m *manifest) readMetaData(parent *androidxml.Element) {
	for _, e := range parent.All("meta-data") {
		entry := metaData{e.Attributes["android:name"], e.Attributes["android:value"]}
		m.metaData, m.needsSplits = append(m.metaData, entry), m.needsSplits || entry == splitsRequired
	}
}

// splitsRequired is what bundletool leaves in a base APK.
var splitsRequired = metaData{"com.android.vending.splits.required", "true"}

// mentions returns all in <meta-data> that may be the name of a class.
func (m *manifest) mentions() (classes []string) {
	for _, entry := range m.metaData {
		for _, text := range []string{entry.name, entry.value} {
			if class := text[strings.LastIndexByte(text, ':')+1:]; strings.Contains(class, ".") {
				classes = append(classes, class)
			}
		}
	}
	return classes
}

var startedByIntent = []string{"activity", "service", "receiver"}

func (m *manifest) add(e *androidxml.Element, attribute string, kind model.RootKind, since int) {
	if class := m.className(e.Attributes[attribute]); class != "" {
		private := kind == model.ComponentRoot && slices.Contains(startedByIntent, e.Name) &&
			len(e.All("intent-filter")) == 0 && cmp.Or(e.Attributes["android:exported"], "false") == "false"
		m.components = append(m.components, component{class, kind, cmp.Or(e.Attributes["android:splitName"], m.split), since, private})
	}
}

// className makes a name absolute. It is empty if the manifest does not spell it out.
func (m *manifest) className(name string) string {
	switch {
	case name == "" || strings.HasPrefix(name, androidxml.Reference) || isPlaceholder(name):
		return ""
	case name[0] == '.':
		return m.pkg + name
	case !strings.Contains(name, "."):
		return m.pkg + "." + name
	}
	return name
}

// ownPackages returns the packages of the app's own code. Libraries bring
// components too, so those count only if no other is left.
func (m *manifest) ownPackages() model.Patterns {
	var own, all model.Patterns
	for _, c := range m.components {
		pattern := packageOf(c.class) + ".*;"
		if all = append(all, pattern); vendor(c.class) == vendor(m.pkg) || vendor(c.class) == vendor(m.application) {
			own = append(own, pattern)
		}
	}
	if own == nil {
		own = all
	}
	return plan.Unique(append(own, m.pkg+"."))
}

func packageOf(class string) string { return class[:max(0, strings.LastIndexByte(class, '.'))] }

// vendor returns the first two segments of a name, such as com.acme.
func vendor(name string) string {
	segments := strings.SplitN(name, ".", 3)
	return strings.Join(segments[:min(len(segments), 2)], ".")
}
