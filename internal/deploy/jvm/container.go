package jvm

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
)

// containerOf returns the container that the settings name or point to; nil if they do neither.
func (b *Planner) containerOf(s config.Settings) (*config.Container, error) {
	home := s.ContainerHome
	if info, err := os.Stat(home); home != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf("the container's home %s is not a directory", home)
	}
	name := s.Container
	if name == "" && home != "" {
		if name = b.recognise(home); name == "" {
			return nil, fmt.Errorf("cannot tell what is installed in %s; give the directory above the jars, or name it with --container", home)
		}
	}
	if name == "" {
		return nil, nil
	}
	c, err := b.Config.Container(name)
	if err != nil || home == "" || c.Javax == "" {
		return c, err
	}
	return b.installedVersion(c, home), nil
}

// recognise returns the name of the container that is installed in a directory, or nothing.
func (b *Planner) recognise(home string) string {
	for _, name := range slices.Sorted(maps.Keys(b.Config.Containers)) {
		c := b.Config.Containers[name]
		base := b.Config.Containers[c.Extends]
		inherited := base != nil && slices.Equal(base.RecognisedBy, c.RecognisedBy)
		if !inherited && len(plan.FilesMatching(home, c.RecognisedBy)) > 0 {
			return name
		}
	}
	return ""
}

// installedVersion returns the table for the major version that the installation's
// own jars state. If there is none, the choice is left to versionFor.
func (b *Planner) installedVersion(c *config.Container, home string) *config.Container {
	for _, name := range plan.FilesMatching(home, c.RecognisedBy) {
		a, err := b.Opener.Open(name)
		if err != nil {
			continue // not every mark is a jar
		}
		major, _, _ := strings.Cut(cmp.Or(a.Attribute("Implementation-Version"), asWhole(a).Coordinates.Version), ".")
		if version := b.Config.Containers[c.Family+"-"+major]; version != nil {
			return b.Config.AtVersion(c, version.Name)
		}
	}
	return c
}

// versionFor returns the version of a container that has the servlet API in a namespace.
func (b *Planner) versionFor(c *config.Container, namespace string) *config.Container {
	if namespace == javax {
		return b.Config.AtVersion(c, c.Javax)
	}
	return b.Config.AtVersion(c, c.Jakarta)
}

func isWebServer(c *config.Container) bool {
	return c.Family == config.Tomcat || c.Family == config.Jetty
}
