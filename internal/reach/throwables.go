package reach

import (
	"math/bits"
	"slices"

	"github.com/cldoctor/cldoctor/internal/symbol"
	"github.com/cldoctor/cldoctor/model"
)

// throwable is a set of classes of throwables, each with a bit that it gets when first met.
type throwable uint64

// reached is what no handler stops: the end of the process, or the plain fact of getting somewhere.
const reached throwable = 1

func (set throwable) each(yield func(throwable) bool) {
	for ; set != 0 && yield(set&-set); set &= set - 1 {
	}
}

// throwables has the class of each bit after the first.
type throwables []*class

var (
	throwableClass     = symbol.Of("java/lang/Throwable")
	errorClass         = symbol.Of("java/lang/Error")
	runtimeException   = symbol.Of("java/lang/RuntimeException")
	linkageError       = symbol.Of("java/lang/LinkageError")
	noClassDefFound    = symbol.Of("java/lang/NoClassDefFoundError")
	classChange        = symbol.Of("java/lang/IncompatibleClassChangeError")
	initialiserError   = symbol.Of("java/lang/ExceptionInInitializerError")
	classNotFound      = symbol.Of("java/lang/ClassNotFoundException")
	noSuchMethod       = symbol.Of("java/lang/NoSuchMethodException")
	noSuchField        = symbol.Of("java/lang/NoSuchFieldException")
	invocationTarget   = symbol.Of("java/lang/reflect/InvocationTargetException")
	configurationError = symbol.Of("java/util/ServiceConfigurationError")
)

func (g *Graph) platformClass(name model.Name) *class { return g.class(g.survey.PlatformClass(name)) }

// thrownAs returns the class of the throwable that a fault names.
func (g *Graph) thrownAs(simpleName string) *class {
	for _, name := range [...]model.Name{symbol.Of("java/lang/" + simpleName), symbol.Of("java/util/" + simpleName)} {
		if c := g.platformClass(name); c.Loads() {
			return c
		}
	}
	return g.platformClass(linkageError)
}

func (g *Graph) bitOf(c *class) throwable {
	const mostOfLibraries, most = 32, 63
	at := slices.Index(g.throwables, c)
	switch {
	case at >= 0:
	case len(g.throwables) >= most:
		return reached
	case len(g.throwables) >= mostOfLibraries && !c.OnPlatform() && c.Superclass() != nil:
		return g.bitOf(g.class(c.Superclass()))
	default:
		at, g.throwables = len(g.throwables), append(g.throwables, c)
	}
	return 2 << at
}

func (g *Graph) classOf(t throwable) *class { return g.throwables[bits.TrailingZeros64(uint64(t))-1] }

// catches reports whether a handler of the named class takes a throwable; the zero name takes all.
func catches(handler model.Name, thrown *class) bool {
	return handler == 0 || handler == throwableClass || thrown.SupertypeNamed(handler) != nil
}

// barrier is something that a throwable passes on its way up the stack.
type barrier interface {
	// pass returns what it becomes, and whether it does so on every path.
	pass(g *Graph, t throwable) (outer throwable, sure bool)
}

func (g *Graph) cross(barriers *stack[barrier], set throwable) (outer throwable, sure bool) {
	sure = true
	for b := range barriers.all {
		outer = set & reached
		for t := range (set &^ reached).each {
			became, everyPath := b.pass(g, t)
			outer, sure = outer|became, sure && everyPath
		}
		set = outer
	}
	return set, sure
}

// detached is a call on another thread, or by a framework, around which the origin's handlers do not lie.
type detached struct{}

func (detached) pass(*Graph, throwable) (throwable, bool) { return reached, true }

// wrapped is a call by the platform, which wraps whatever is thrown.
type wrapped struct{ in model.Name }

func (w wrapped) pass(g *Graph, _ throwable) (throwable, bool) {
	return g.bitOf(g.platformClass(w.in)), true
}

// initialiserBarrier wraps all but errors.
type initialiserBarrier struct{}

func (initialiserBarrier) pass(g *Graph, t throwable) (throwable, bool) {
	return g.bitOf(g.leavingInitialiser(g.classOf(t))), true
}

func (g *Graph) leavingInitialiser(thrown *class) *class {
	if catches(errorClass, thrown) {
		return thrown
	}
	return g.platformClass(initialiserError)
}
