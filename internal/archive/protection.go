package archive

import (
	"fmt"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/jarsign"
	"github.com/cldoctor/cldoctor/internal/format/zipdir"
	"github.com/cldoctor/cldoctor/model"
)

// mostSignatures bounds the work on a jar; real ones have one or two.
const mostSignatures = 16

// Protection implements model.Content.
func (c *content) Protection(index int) model.Protection {
	a := c.archive
	if a.Format != Zip || c.view.lenient {
		return model.Protection{}
	}
	p := model.Protection{Sealed: a.manifest().seals(c.source.Classes[index].String())}
	c.signaturesOnce.Do(func() { c.signatures = a.readSignatures() })
	if c.signatures == nil {
		return p
	}
	return c.protections.get(index, func() model.Protection {
		e := c.entry(index)
		p.Signers, p.Tampered = c.signatures.Verify(e.Name, func() ([]byte, error) { return a.read(e) })
		return p
	})
}

// seals reports whether the class's package is sealed. The unnamed package never is.
func (m *jarManifest) seals(class string) bool {
	if len(m.sealed) == 0 && !m.sealsAll {
		return false
	}
	folder := class[:strings.LastIndexByte(class, '/')+1]
	if sealed, stated := m.sealed[folder]; stated {
		return sealed
	}
	return m.sealsAll && folder != ""
}

// readSignatures returns nil for an unsigned jar.
func (a *Archive) readSignatures() *jarsign.Jar {
	read := func(e *zipdir.Entry) []byte {
		data, err := a.read(e)
		if err != nil {
			a.opener.problem(a.Name, fmt.Errorf("%s: %w", e.Name, err))
		}
		return data
	}
	var jar *jarsign.Jar
	for i, blocks := 0, 0; i < len(a.entries) && blocks < mostSignatures; i++ {
		name := jarsign.SignatureFile(a.entries[i].Name)
		if name == "" {
			continue
		}
		blocks++
		file, manifest := a.findFold(name), a.findFold(manifestName)
		if file == nil || manifest == nil {
			continue
		}
		if jar == nil {
			jar = jarsign.New(read(manifest))
		}
		jar.Add(name, read(file), read(&a.entries[i]))
	}
	return jar
}
