package layout

import (
	"cmp"
	"path"
	"strings"

	"github.com/cldoctor/cldoctor/archive"
)

// hasParentPriority reports whether a war sets Jetty's parentLoaderPriority for itself.
func (b *builder) hasParentPriority(war *archive.Archive) bool {
	names := filesIn(war, "WEB-INF/", func(name string) bool {
		forOneEnvironment, _ := path.Match("jetty-ee*-web.xml", name)
		return forOneEnvironment
	})
	var configure struct {
		Set []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:",chardata"`
		}
		Call []struct {
			Name string `xml:"name,attr"`
			Arg  string
		}
	}
	b.parseXML(b.fileIn(war, append(names, "WEB-INF/jetty-web.xml", "WEB-INF/web-jetty.xml")...), &configure)
	set, called := "", ""
	for _, element := range configure.Set {
		if strings.EqualFold(element.Name, "parentLoaderPriority") {
			set = element.Value
		}
	}
	for _, element := range configure.Call {
		if element.Name == "setParentLoaderPriority" {
			called = element.Arg
		}
	}
	return isTrue(cmp.Or(set, called))
}
