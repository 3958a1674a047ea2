package android

import (
	"path"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
	"github.com/cldoctor/cldoctor/internal/code"
	"github.com/cldoctor/cldoctor/internal/flow"
	"github.com/cldoctor/cldoctor/model"
)

// loaderKinds are by the platform's class.
var loaderKinds = map[string]string{
	"dalvik/system/PathClassLoader": "path", "dalvik/system/DexClassLoader": "dex",
	"dalvik/system/InMemoryDexClassLoader": "in-memory", "dalvik/system/DelegateLastClassLoader": "delegate-last",
}

// loaderMaker is a class of the app that makes one kind of loader, and asks for the app's own to be its parent.
type loaderMaker struct {
	class model.Name
	kind  string
	// texts are its string constants.
	texts []string
}

// addLoadersInCode gives an asset a loader if one class both names it and makes a loader.
func (p *part) addLoadersInCode(k *apk, parent *model.Loader) {
	entries := p.codeAssets(k)
	if len(entries) == 0 {
		return
	}
	makers := k.loaderMakers()
	for _, entry := range entries {
		at := slices.IndexFunc(makers, func(m loaderMaker) bool {
			return slices.ContainsFunc(m.texts, func(text string) bool { return path.Base(text) == path.Base(entry) })
		})
		if at < 0 {
			continue
		}
		// An asset that is encrypted stays a note.
		if asset, err := k.files.Nested(entry); err == nil && IsPackage(asset) {
			p.addAssetLoader(asset, makers[at], k, parent)
		}
	}
}

func (p *part) addAssetLoader(asset *archive.Archive, maker loaderMaker, host *apk, parent *model.Loader) {
	b := p.builder
	l := p.add(p.freeName(strings.TrimSuffix(path.Base(asset.Name), path.Ext(asset.Name))), b.Config.Kinds[maker.kind], parent)
	// Whether the level has that loader is a matter of the code that makes it.
	p.on[l].since = 0
	namedBy := host.Mapping.Original(maker.class.Binary())
	p.Notef("%s names %s and makes a class loader, so that was checked in a loader under the app's", namedBy, asset.Name)
	for _, k := range b.apksOf(b.take([]*archive.Archive{asset})[0]) {
		l.Path = append(l.Path, p.place(k, nil)...)
		for _, text := range maker.texts {
			if _, found := k.Find(model.ClassName(text)); found {
				p.addRoot(model.ClassName(text), l, model.ComponentRoot, namedBy, host, 0)
			}
		}
	}
}

func (k *apk) loaderMakers() (makers []loaderMaker) {
	for _, s := range k.Sources {
		for i := range s.Classes {
			// The scan reports a class that it cannot read.
			if c, err := s.Content.Class(i); err == nil && c.Code != nil {
				if kind := loaderMadeBy(c.Code); kind != "" {
					makers = append(makers, loaderMaker{c.Name, kind, textsOf(c, s.Content.Details(i))})
				}
			}
		}
	}
	return makers
}

// loaderMadeBy is empty unless the kind and the parent are beyond doubt.
func loaderMadeBy(body *code.Body) (kind string) {
	asksForOwn := false
	for _, use := range body.Uses {
		ref := body.Pool.Refs[use.Ref]
		switch made := loaderKinds[ref.Class.String()]; {
		case use.Op == code.New && made != "" && kind != "" && made != kind, ref.Name.String() == "getParent" && ref.Class.String() == "java/lang/ClassLoader":
			return ""
		case use.Op == code.New && made != "":
			kind = made
		case ref.Name.String() == "getClassLoader":
			asksForOwn = true
		}
	}
	if !asksForOwn {
		return ""
	}
	return kind
}

func textsOf(c *model.Class, details *flow.Class) (texts []string) {
	for at := range c.Methods {
		if body := details.Method(at); body != nil {
			for _, in := range body.Code {
				if in.Op == flow.Text {
					texts = append(texts, in.Ref.Name.String())
				}
			}
		}
	}
	return texts
}
