package jvm

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// defaultCommonLoader is the common.loader of Tomcat's own catalina.properties.
const defaultCommonLoader = "${catalina.home}/lib,${catalina.home}/lib/*.jar"

// installTomcat adds the loaders that Tomcat's Bootstrap makes. The server
// loader is left out, since no application can see it.
func (b *Planner) installTomcat(p *part, h *host) {
	if h.home == "" {
		h.loaders = []*loader{p.add("common", b.Kind("app"), nil, nil)}
		return
	}
	// Debian keeps a copy in etc/, and has neither directory without the service package.
	settings := b.parseProperties(b.fileAt(h.home, "conf/catalina.properties", "etc/catalina.properties"))
	common, isSet := settings["common.loader"]
	if !isSet {
		common = defaultCommonLoader
	}
	system := b.OpenPaths(plan.FilesMatching(h.home, []string{"bin/bootstrap.jar", "bin/tomcat-juli.jar"}))
	h.loaders = []*loader{p.add("system", b.Kind("app"), nil, plan.Provided(system))}
	h.loaders = append(h.loaders, p.add("common", b.Kind("parent-first"), h.top(), b.repositories(p, h.home, common, settings)))
	if shared := b.repositories(p, h.home, settings["shared.loader"], settings); len(shared) > 0 {
		h.loaders = append(h.loaders, p.add("shared", b.Kind("parent-first"), h.top(), shared))
	}
	for _, l := range h.loaders {
		l.followsLinks = true // Tomcat makes each path canonical
	}
	h.switched = b.delegates(p, b.fileAt(h.home, "conf/context.xml", "etc/context.xml"), false)
}

// repositories opens a loader's path as catalina.properties spells it. Tomcat passes over what is not there.
func (b *Planner) repositories(p *part, home, list string, settings map[string]string) []plan.Entry {
	var entries []plan.Entry
	for _, item := range splitRepositories(list) {
		name, known := expandProperties(item, home, settings)
		switch dir, isSet := strings.CutSuffix(name, "*.jar"); {
		case !known:
			p.Notef("%s in catalina.properties is left out, since only the running server knows that property", item)
		case isSet:
			paths, _ := plan.ListDirectory(dir, func(name string) bool {
				return archive.HasExtension(name, ".jar") && plan.IsFile(filepath.Join(dir, name))
			})
			entries = append(entries, b.Unordered(b.OpenPaths(paths))...)
		case plan.Exists(name):
			for _, e := range b.OpenPaths([]string{name}) {
				// lib/ itself is on the path, but matters only if it has more than jars.
				if e.Format != archive.Directory || e.First(func(name string) bool { return !archive.HasExtension(name, ".jar") }) != "" {
					entries = append(entries, e)
				}
			}
		}
	}
	return plan.Provided(entries)
}

// splitRepositories splits at the commas outside quotes.
func splitRepositories(list string) []string {
	var items []string
	for i, part := range strings.Split(list, `"`) {
		if isQuoted := i%2 == 1; !isQuoted {
			items = append(items, splitTrimmed(part, ",")...)
		} else if part = strings.TrimSpace(part); part != "" {
			items = append(items, part)
		}
	}
	return items
}

// expandProperties turns a repository into a path. Tomcat's working directory is taken to be its home.
func expandProperties(item, home string, settings map[string]string) (name string, known bool) {
	known, atHome := true, false
	name = os.Expand(strings.TrimPrefix(item, "file:"), func(key string) string {
		if key == "catalina.base" || key == "catalina.home" {
			atHome = true
			return home
		}
		value, isSet := settings[key]
		known = known && isSet
		return value
	})
	if !atHome && !filepath.IsAbs(name) {
		return filepath.Join(home, name), known
	}
	return filepath.Clean(name), known
}

// delegates returns what a context.xml makes of Tomcat's delegate setting.
func (b *Planner) delegates(p *part, f *settingsFile, inherited bool) bool {
	var context struct {
		Delegate *string `xml:"delegate,attr"`
		Loader   *struct {
			Delegate string `xml:"delegate,attr"`
			Class    string `xml:"loaderClass,attr"`
		}
		Pre  []struct{} `xml:"Resources>PreResources"`
		Jars []struct{} `xml:"Resources>JarResources"`
		Post []struct{} `xml:"Resources>PostResources"`
	}
	if !b.parseXML(f, &context) {
		return inherited
	}
	if len(context.Pre)+len(context.Jars)+len(context.Post) > 0 {
		p.Notef("the resources that %s mounts are not checked", f.Name)
	}
	switch {
	case context.Loader != nil:
		if context.Loader.Class != "" {
			p.Notef("%s is taken to search as Tomcat's own loader does", context.Loader.Class)
		}
		// The context passes its setting only to a loader that it makes itself.
		return isTrue(context.Loader.Delegate)
	case context.Delegate != nil:
		return isTrue(*context.Delegate)
	}
	return inherited
}
