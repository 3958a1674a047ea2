package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/platform"
	"github.com/cldoctor/cldoctor/model"
)

func (e *Evidence) judgePlatform(class model.Name) Verdict {
	p := e.graph.Platform
	pkg, found := p.Package(class.Package())
	if found && !pkg.Exported && pkg.Module == "java.base" && p.Locate(class) != model.NoTier {
		v := differs(unknown, "it was built for a Java that let it use %s", class.Binary())
		v.Usual = true
		return v
	}
	if found && !pkg.Exported || !found && strings.HasPrefix(class.String(), "com/sun/") || isInternal(class) {
		return asShipped(unknown, "%s is internal to the platform, and differs between its releases", class.Binary())
	}
	return differs(unknown, "it was built for another platform than %s", model.PlatformName(p))
}

func isInternal(class model.Name) bool {
	return strings.HasPrefix(class.String(), "sun/") || strings.Contains(class.String(), "/internal/")
}

// ofPlatform reports whether a class that is missing belongs to this platform, or to another release of it.
func (e *Evidence) ofPlatform(class model.Name) bool {
	if _, found := e.graph.Platform.Package(class.Package()); found || strings.HasPrefix(class.String(), "java/") {
		return true
	}
	return e.graph.Platform.Runtime() == model.JVM && wasInJavaBefore(math.MaxInt, class)
}

func wasInJavaBefore(later int, class model.Name) bool {
	return slices.ContainsFunc(platform.Releases(), func(release int) bool {
		if release >= later {
			return false
		}
		jdk, err := platform.JDK(release)
		return err == nil && jdk.Locate(class) != model.NoTier
	})
}

func (e *Evidence) byPlatform(referrer *library, class model.Name) (Verdict, bool) {
	if !e.ofPlatform(class) {
		return Verdict{}, false
	}
	v := e.judgePlatform(class)
	if _, isSupplied := e.byOtherPOM(referrer, class); v.Differs && !isSupplied {
		if voucher, release := e.voucherOf(referrer, class); voucher != nil {
			v.Vouched = true
			v.Reason += fmt.Sprintf(", but %s requires it, and is built for Java %d, which lacks the class too", voucher.title, release)
		}
	}
	return v, true
}

// voucherOf returns a published library that requires another as it is, and that runs only on a Java without the class.
func (e *Evidence) voucherOf(l *library, class model.Name) (voucher *library, release int) {
	for _, other := range e.present().libraries {
		d, declared := other.declaration(l)
		if !declared || !d.Required() || d.Version != "" && !l.isExactly(d) || other.merged || !other.isPublished() {
			continue
		}
		release = other.jar.release()
		if jdk, err := platform.JDK(release); err == nil && release <= e.graph.Platform.Level() && jdk.Locate(class) == model.NoTier && wasInJavaBefore(release, class) {
			return other, release
		}
	}
	return nil, 0
}
