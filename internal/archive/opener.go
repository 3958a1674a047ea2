// Package archive turns files into the sources that loaders search: jars and
// zips, class directories, archives nested in others, and dex files.
//
// An archive is read as its runtime reads it. Opening one reads only its table
// of contents; entries are inflated on demand, or in bulk by [Opener.Parse].
// Copies of a zip share that work, wherever they lie. Input is untrusted: it is held to [Limits], and nothing is ever extracted to
// disk. Everything here is safe for concurrent use.
package archive

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/cldoctor/cldoctor/internal/cache"
	"github.com/cldoctor/cldoctor/model"
)

// Options configure an Opener. The zero value is ready for use.
type Options struct {
	// Jobs is the number of archives read at once; zero means one per processor.
	Jobs   int
	Limits Limits
	// CacheDir is where parsed archives are kept between runs; empty for no cache.
	CacheDir string
	// Progress is told how many classes Parse has done. Calls never overlap.
	Progress func(done, total int)
}

// Opener opens archives, each once, and holds what they share.
type Opener struct {
	ctx      context.Context
	options  Options
	files    filePool
	cache    func() *cache.Cache // which gives nil if there is none
	archives memo[string, opened]
	// originals has the zips by their bytes, and inflations the compressed entries by theirs.
	originals  byContent[original]
	inflations byContent[inflated]

	mu       sync.Mutex
	problems map[string]string
	holdings []holding // oldest first
}

type opened struct {
	archive *Archive
	err     error
}

// NewOpener returns an Opener whose reads fail once ctx is done.
func NewOpener(ctx context.Context, options Options) *Opener {
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	options.Jobs, options.Limits = min(options.Jobs, mostJobs), options.Limits.WithDefaults()
	store := sync.OnceValue(func() *cache.Cache {
		if options.CacheDir == "" {
			return nil
		}
		return cache.Open(ctx, options.CacheDir, cache.DefaultSize)
	})
	return &Opener{ctx: ctx, options: options, cache: store, problems: map[string]string{}}
}

// Open opens a zip, a dex file or a directory, recognised by content. Its
// errors are of type *Error.
func (o *Opener) Open(path string) (*Archive, error) {
	result := o.archives.get(path, func() opened {
		a, err := o.openPath(path)
		return opened{a, named(path, err)}
	})
	return result.archive, result.err
}

// OpenAll opens the paths in parallel. Each has an archive or an error, at its own position.
func (o *Opener) OpenAll(paths []string) ([]*Archive, []error) {
	archives, errs := make([]*Archive, len(paths)), make([]error, len(paths))
	o.Each(len(paths), func(i int) { archives[i], errs[i] = o.Open(paths[i]) })
	return archives, errs
}

// Each does the work for each number below count, in as many jobs as the options allow.
func (o *Opener) Each(count int, work func(i int)) {
	iter.Iterator[struct{}]{MaxGoroutines: o.options.Jobs}.ForEachIdx(make([]struct{}, count), func(i int, _ *struct{}) { work(i) })
}

// Problems lists what could not be read after it was opened, one for each
// source, sorted. A scan with any is incomplete.
func (o *Opener) Problems() []model.Problem {
	o.mu.Lock()
	defer o.mu.Unlock()
	var problems []model.Problem
	for _, source := range slices.Sorted(maps.Keys(o.problems)) {
		problems = append(problems, model.Problem{Source: source, Message: o.problems[source]})
	}
	return problems
}

// problem records a late read error. The least message of a source is kept, so
// that the report does not depend on which goroutine came first.
func (o *Opener) problem(source string, err error) {
	if o.ctx.Err() != nil {
		return
	}
	message := err.Error()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.problems[source] = min(message, cmp.Or(o.problems[source], message))
}

// Close releases the open files.
func (o *Opener) Close() error {
	o.cache().Trim()
	return o.files.close()
}

// Error says which archive or entry could not be read, and why.
type Error struct {
	// Name is the path as the user gave it, with !/ for nesting.
	Name string
	Err  error
}

func (e *Error) Error() string { return e.Name + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// named gives err the name of what was being read, unless it has one.
func named(name string, err error) error {
	if _, isNamed := errors.AsType[*Error](err); err == nil || isNamed {
		return err
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &Error{name, err}
}

// memo computes each key's value once, and different keys side by side.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) has(key K) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.values[key] != nil
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	value := m.values[key]
	if value == nil {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
