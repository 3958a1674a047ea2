package platform

import (
	"io/fs"
	"sync"

	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/internal/platform/table"
	"github.com/cldoctor/cldoctor/model"
)

// The shared libraries whose classes are known.
const (
	HTTPLegacy = "org.apache.http.legacy"
	TestBase   = "android.test.base"
	TestRunner = "android.test.runner"
	TestMock   = "android.test.mock"
)

// The first levels at which these left the boot class path, or another library.
const (
	FirstWithHTTPLegacy = 28
	FirstWithTestMock   = 28
	FirstWithTestBase   = 30
)

// AndroidLibraries lists the shared libraries whose classes are known.
var AndroidLibraries = []string{HTTPLegacy, TestBase, TestRunner, TestMock}

// AndroidLibraryOf returns the one that has a class; empty if none does.
func AndroidLibraryOf(class model.Name) string {
	for _, name := range AndroidLibraries {
		if _, found := AndroidLibrary(name, NewestAndroid).Find(class); found {
			return name
		}
	}
	return ""
}

type libraryKey struct {
	name   string
	layers table.Layers
}

var libraries sync.Map // libraryKey to *model.Source

// AndroidLibrary returns the classes that <uses-library> adds to an app. It is nil
// for an unknown library, and at a level that has those classes elsewhere. Levels
// with the same content share the Source.
func AndroidLibrary(name string, api int) *model.Source {
	t := androidTable()
	var layers table.Layers
	switch {
	case name == HTTPLegacy && api >= FirstWithHTTPLegacy,
		name == TestBase && api >= FirstWithTestBase,
		name == TestMock && api >= FirstWithTestMock,
		name == TestRunner && api >= FirstWithTestMock:
		layers = t.Layer(name)
	case name == TestRunner:
		layers = t.Layer(TestRunner) | t.Layer(TestMock)
	}
	if layers == 0 {
		return nil
	}
	key := libraryKey{name, layers}
	source, known := libraries.Load(key)
	if !known {
		content := &libraryContent{t, layers, t.Classes(layers)}
		source, _ = libraries.LoadOrStore(key, &model.Source{
			Name: "/system/framework/" + name + ".jar", Library: name, Classes: content.classes, Content: content, OfDevice: true,
		})
	}
	return source.(*model.Source)
}

type libraryContent struct {
	table   *table.Table
	layers  table.Layers
	classes []model.Name
}

func (c *libraryContent) Class(index int) (*model.Class, error) {
	class := c.classes[index]
	return c.table.Class(class, c.layers&c.table.ClassLayers(class)), nil
}

func (*libraryContent) Digest(int) string { return "" }

func (*libraryContent) Details(int) *flow.Class { return nil }

func (*libraryContent) Protection(int) model.Protection { return model.Protection{} }

func (*libraryContent) Resources() []model.Resource { return nil }

func (*libraryContent) ReadResource(string) ([]byte, error) { return nil, fs.ErrNotExist }
