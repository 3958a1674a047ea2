package layout

import (
	"errors"

	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

const (
	webXML         = "WEB-INF/web.xml"
	applicationXML = "META-INF/application.xml"
)

var errUnsupported = errors.New("this kind of deployable is not supported")

func (b *builder) containerOf(s config.Settings) (*config.Container, error) {
	if s.Container+s.ContainerHome != "" {
		return nil, errUnsupported
	}
	return nil, nil
}
func isWebServer(*config.Container) bool                                      { return false }
func (b *builder) draftEar(a *archive.Archive, _ *config.Container)           { b.fail(a.Name, errUnsupported) }
func (b *builder) draftWar(a *archive.Archive, _ *config.Container)           { b.fail(a.Name, errUnsupported) }
func (b *builder) draftBoot(e entry)                                          { b.fail(e.Name, errUnsupported) }
func (b *builder) draftJob(*plan, *config.Container, [][]entry, []entry)      {}
func (b *builder) resolveModules(*plan, *loader) ([]model.Element, error)     { return nil, nil }
func (b *builder) versionFor(c *config.Container, _ string) *config.Container { return c }
func namespaceOf([]*loader, []byte) string                                    { return "" }
func (b *builder) findModules(_ *plan, _ *loader, paths []string) []entry {
	for _, path := range paths {
		b.fail(path, errUnsupported)
	}
	return nil
}
