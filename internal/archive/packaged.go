package archive

import "github.com/cldoctor/cldoctor/model"

// largestMetadata is far above any POM or module-info.
const largestMetadata = 4 << 20

var _ model.Packaged = (*content)(nil)

// Size implements model.Packaged.
func (c *content) Size() int64 {
	if c.archive.Format != Zip {
		return 0
	}
	return c.archive.size
}

// Attribute implements model.Packaged.
func (c *content) Attribute(name string) string { return c.archive.Attribute(name) }

// ClassSize implements model.Packaged.
func (c *content) ClassSize(index int) int64 { return c.entry(index).Size }

// Has implements model.Packaged.
func (c *content) Has(name string) bool { return c.archive.Has(name) }

// Metadata implements model.Packaged.
func (c *content) Metadata(name string) []byte {
	e := c.archive.find(name)
	if e == nil || max(e.Size, e.Packed) > largestMetadata {
		return nil
	}
	data, err := c.archive.read(e)
	if err != nil {
		return nil
	}
	return data
}

// ModuleInfo implements model.Packaged.
func (c *content) ModuleInfo() []byte {
	for i := range c.archive.entries {
		entry := c.archive.entries[i].Name
		if name, _ := unversioned(entry); name == "module-info.class" {
			return c.Metadata(entry)
		}
	}
	return nil
}
