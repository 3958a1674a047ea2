// Package cldoctor finds class conflicts in JVM and Android deployments: which
// copy of each class is loaded, what breaks because of that, and what cures it.
//
// [Check] takes inputs and options and returns a report, which package report
// renders. [Open] gives the loader graphs, for questions of your own. Nothing
// here uses the network or runs the code that it reads.
package cldoctor

import (
	"context"
	_ "embed"

	"github.com/cldoctor/cldoctor/analyzers"
	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/model"
)

//go:embed rules.toml
var defaults []byte

// Options say what to check and how. Each has the meaning of the flag of the
// same name, and the zero value of each is its default.
type Options struct {
	// Inputs are jars, class directories, 'dir/*', deployables, Android packages or @FILE.
	Inputs []string
	// ClassPath and ModulePath hold lists of paths as java takes them.
	ClassPath, ModulePath []string
	// BuildInfo is a file that a build plugin wrote.
	BuildInfo string
	// Repositories are Maven repositories or Gradle caches, which are only read.
	// The default is CLDOCTOR_REPOSITORY, else the user's own; "none" reads none.
	Repositories []string
	// Config is a cldoctor.toml. The library looks for none by itself.
	Config string

	JDK        string
	Release    int
	AndroidAPI string

	ToDex, Each              bool
	LoaderContext            string
	Container, ContainerHome string
	Entries                  []string
	Mappings                 []string

	// Rules run after the built-in ones.
	Rules []*analyzers.Rule
	// Enable, Disable and Only hold rule ids.
	Enable, Disable, Only []string
	// Baseline is a file of accepted findings.
	Baseline string
	// BaselineNotes makes WriteBaseline accept notes too, for a gate that fails on them.
	BaselineNotes bool

	// LookupsOnly makes Open leave out the roots that only reading every class
	// would find. It is for quick lookups, and not for a check.
	LookupsOnly bool

	Jobs   int
	Limits archive.Limits
	// MaxMemory ends a scan with an error once the process needs more bytes than this; zero
	// for no bound. No setting of the process changes: near the bound the scan runs the collector itself.
	MaxMemory int64
	// CacheDir keeps parsed archives between runs; empty for no cache.
	CacheDir string
	// Progress, if set, is told how far a stage has come. Calls never overlap.
	Progress func(stage Stage, done, total int)
}

// Stage is a part of a check.
type Stage string

// The stages, which each deployable passes in this order.
const (
	// Reading counts classes.
	Reading Stage = "reading classes"
	// Linking counts deployables.
	Linking Stage = "linking"
)

// Check scans the inputs and returns what it finds.
//
// An error means bad options, a bad config or baseline, a cancelled context, or a need for more than MaxMemory.
// An input that cannot be read is not an error: it is one of the report's
// Problems, the rest is still scanned, and the report is not Complete.
func Check(ctx context.Context, options Options) (*model.Report, error) {
	scan, r, err := OpenAndCheck(ctx, options)
	if err != nil {
		return nil, err
	}
	scan.Close()
	return r, nil
}
