package deploy

import (
	"fmt"
	"slices"

	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/internal/deploy/plan"
	"github.com/cldoctor/cldoctor/model"
)

// Scaffold returns a commented config, to be kept in dir, that makes Build lay
// out the same deployables with no input and no flag.
func Scaffold(request plan.Request, dir string) (string, error) {
	b, err := build(request)
	if err != nil {
		return "", err
	}
	s := &scaffold{builder: b, Writer: config.NewWriter(dir)}
	s.writeSettings(b.deployables)
	b.jvm.WriteTables(s.Writer)
	s.writeAndroid(b.deployables[b.onJVM:])
	s.Comment("",
		"To cap a rule at error, warning or note, or to switch it off:", "",
		"[rules.duplicate-resource]", `severity = "off"`, "",
		"To accept a finding until it grows:", "",
		"[[ignore]]", `rule = "duplicate-class"`, `sources = ["acme-compat*.jar", "acme-core*.jar"]`,
		`reason = "Overridden on purpose."`)
	return s.String(), nil
}

type scaffold struct {
	*builder
	*config.Writer
}

func (s *scaffold) writeSettings(deployables []*model.Deployable) {
	s.Comment("What cldoctor checks when it is run here without inputs. Paths are relative to this file.")
	s.Set("version", config.Version)
	s.Comment("", "Where execution starts, besides what manifests and descriptors name.")
	if len(s.Launch.Entries) == 0 {
		s.Comment(`entry = ["com.acme.Main"]`)
	}
	s.Set("entry", s.Launch.Entries)
	s.Blank()
	s.Set("container", s.Container)
	s.SetPath("container-home", s.ContainerHome)
	s.Set("add-modules", s.Launch.Modules)
	s.Set("add-opens", s.Launch.Grants())
	options := s.Launch.Relocated(s.Relative)
	s.Set("jvm-options", options.Options())
	s.Set("to-dex", s.ToDex)
	s.Table("[platform]")
	s.Set("release", s.Release)
	s.SetPath("jdk", s.JDK)
	s.Set("android", s.AndroidAPI)
	s.SetPaths("boot", s.Launch.BootPath)
	if s.onJVM > 0 && s.Release == 0 && s.JDK == "" {
		s.Comment("The release is a guess: "+deployables[0].PlatformReason+".", "Name the one that you run on.",
			fmt.Sprintf("release = %d", deployables[0].Newest().Platform.Level()))
	}
}

func (s *scaffold) writeAndroid(apps []*model.Deployable) {
	for _, group := range s.groups {
		var paths []string
		for _, a := range slices.Concat(group.Packages, group.BuildInputs) {
			paths = append(paths, a.Name)
		}
		if len(paths) == 0 {
			continue
		}
		s.Table("[[deployable]]")
		if group.Name == "" && len(group.BuildInputs) > 0 {
			s.Set("name", config.AppLoader)
		}
		s.SetPaths("path", paths)
	}
	for _, app := range apps {
		s.Comment("", "The loaders of "+app.Name+" are found again on each run:")
		for _, l := range app.Newest().Loaders {
			s.Comment(fmt.Sprintf("  %s, of the kind %s", l.Name, l.Kind.Name))
		}
	}
}
