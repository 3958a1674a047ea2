// Package androidxml reads manifests and layouts in their three forms: binary in an
// APK, protobuf in an app bundle, and text in an AAR. All give the same tree. It
// also reads the resource table, as far as that says which file is what.
package androidxml

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/cldoctor/cldoctor/internal/text/textfile"
)

const (
	androidNamespace = "http://schemas.android.com/apk/res/android"
	appNamespace     = "http://schemas.android.com/apk/res-auto"
	toolsNamespace   = "http://schemas.android.com/tools"

	deepest = 256
)

// Reference is the value of an attribute that points to a resource.
const Reference = "@"

// Element is an XML element. Text is left out.
type Element struct {
	Name string
	// Attributes are keyed "package", "android:name", "app:graph" or "tools:node". Numbers
	// are in decimal, and booleans are "true" or "false".
	Attributes map[string]string
	// References are the ids of the resources that its attributes point to. Text has none.
	References []uint32
	Children   []*Element
}

// All returns the children with one of the names.
func (e *Element) All(names ...string) []*Element {
	var found []*Element
	for _, child := range e.Children {
		for _, name := range names {
			if child.Name == name {
				found = append(found, child)
			}
		}
	}
	return found
}

// attributeNames has the framework attributes that bear on class loading. A
// device knows them by id alone, so obfuscators may change their names.
var attributeNames = map[uint32]string{
	0x01010003: "name",
	0x0101000C: "hasCode",
	0x0101000E: "enabled",
	0x01010010: "exported",
	0x01010021: "targetPackage",
	0x01010024: "value",
	0x0101020C: "minSdkVersion",
	0x0101021B: "versionCode",
	0x01010270: "targetSdkVersion",
	0x0101027F: "backupAgent",
	0x0101028E: "required",
	0x01010549: "splitName",
	0x0101054B: "isolatedSplits",
	0x0101055B: "isFeatureSplit",
	0x0101056B: "classLoader",
	0x0101057A: "appComponentFactory",
	0x01010591: "isSplitRequired",
	0x0101059D: "zygotePreloadName",
	0x0101064E: "requiredSplitTypes",
}

func (e *Element) set(namespace, name string, id uint32, value string) {
	known, byID := attributeNames[id]
	switch {
	case byID:
		name = "android:" + known
	case namespace == appNamespace:
		name = "app:" + name
	case id != 0:
		return
	case namespace == androidNamespace:
		name = "android:" + name
	case namespace == toolsNamespace:
		name = "tools:" + name
	case namespace != "":
		return
	}
	if e.Attributes == nil {
		e.Attributes = map[string]string{}
	}
	if _, taken := e.Attributes[name]; byID || !taken {
		e.Attributes[name] = value
	}
}

var (
	errEmpty   = errors.New("it has no element")
	errTooDeep = fmt.Errorf("its elements are nested more than %d deep", deepest)
)

// tree builds the elements of a document from its start and end tags.
type tree struct {
	document Element
	open     []*Element
}

func (t *tree) start(name string) (*Element, error) {
	if len(t.open) == deepest {
		return nil, errTooDeep
	}
	parent, e := &t.document, &Element{Name: name}
	if len(t.open) > 0 {
		parent = t.open[len(t.open)-1]
	}
	parent.Children, t.open = append(parent.Children, e), append(t.open, e)
	return e, nil
}

func (t *tree) end() { t.open = t.open[:max(0, len(t.open)-1)] }

func (t *tree) root() (*Element, error) {
	if len(t.document.Children) == 0 {
		return nil, errEmpty
	}
	return t.document.Children[0], nil
}

// ParseText reads plain XML.
func ParseText(data []byte) (*Element, error) {
	text, err := textfile.DecodeXML(data)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var t tree
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return t.root()
		} else if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			e, err := t.start(token.Name.Local)
			if err != nil {
				return nil, err
			}
			for _, a := range token.Attr {
				e.set(a.Name.Space, a.Name.Local, 0, a.Value)
			}
		case xml.EndElement:
			t.end()
		}
	}
}
