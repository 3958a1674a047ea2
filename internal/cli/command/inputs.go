package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cldoctor/cldoctor"
	"github.com/cldoctor/cldoctor/archive"
	"github.com/cldoctor/cldoctor/internal/config"
	"github.com/cldoctor/cldoctor/model"
)

// inputFlags say what to read and how it is loaded. Every command that takes
// inputs has them.
type inputFlags struct {
	cldoctor.Options
	noCache bool
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	in := &inputFlags{}
	f := flagGroup(cmd, "Inputs")
	f.StringArrayVar(&in.ClassPath, "classpath", nil, "class path `A:B`, as java takes it (also -cp)")
	f.StringArrayVar(&in.ModulePath, "module-path", nil, "module path `A:B`, as java takes it")
	f.StringVar(&in.BuildInfo, "build-info", "", "`FILE` of resolved class paths, from the Maven or Gradle plugin")
	f.StringArrayVar(&in.Repositories, "repository", nil, "Maven or Gradle `DIR` to read POMs from, or none; repeatable (default: your local ones)")
	f.BoolVar(&in.Each, "each", false, "check every input on its own")
	f.StringArrayVar(&in.Entries, "entry", nil, "`CLASS` where execution starts; repeatable")
	f.StringVar(&in.Config, "config", "", "config `FILE` (default: "+config.DefaultFile+", if there is one)")
	f.done()

	f = flagGroup(cmd, "JVM")
	f.IntVar(&in.Release, "release", 0, "Java release `N` (default: the oldest from 17 on that runs your own classes)")
	f.StringVar(&in.JDK, "jdk", "", "`HOME` of a JDK, to check against its own classes")
	f.StringVar(&in.Container, "container", "", "`KIND` of container that a war or a job is deployed in")
	f.StringVar(&in.ContainerHome, "container-home", "", "`DIR` where that container is installed")
	f.done()

	f = flagGroup(cmd, "Android")
	f.StringVar(&in.AndroidAPI, "android-api", "", "device levels, `N[-M]` (default: minSdk up to the newest)")
	f.BoolVar(&in.ToDex, "to-dex", false, "the jars and AARs will be dexed into one app")
	f.StringVar(&in.LoaderContext, "loader-context", "", "`TEXT` in ART's notation, such as 'DLC[plugin.apk];PCL[host.apk]'")
	f.StringArrayVar(&in.Mappings, "mapping", nil, "R8 or ProGuard mapping, `[INPUT=]FILE`; repeatable")
	f.done()

	in.Limits = archive.DefaultLimits()
	f = flagGroup(cmd, "Resources")
	f.IntVarP(&in.Jobs, "jobs", "j", 0, "use `N` processors (default: all)")
	f.BoolVar(&in.noCache, "no-cache", false, "neither read nor write the cache of parsed archives")
	f.StringVar(&in.CacheDir, "cache-dir", "", "`DIR` of that cache (default: cldoctor in the user's cache folder)")
	f.Var((*byteSize)(&in.MaxMemory), "max-memory", "limit on the `SIZE` of the run's memory (default: what the machine, the cgroup and ulimit allow)")
	f.Var((*byteSize)(&in.Limits.EntrySize), "max-entry-size", "limit on the inflated `SIZE` of one entry")
	f.Var((*byteSize)(&in.Limits.TotalSize), "max-total-size", "limit on the inflated `SIZE` of one archive")
	f.IntVar(&in.Limits.Depth, "max-depth", in.Limits.Depth, "limit of `N` archives around a nested one")
	f.IntVar(&in.Limits.Entries, "max-entries", in.Limits.Entries, "limit of `N` entries in one archive")
	f.IntVar(&in.Limits.PathLength, "max-path-length", in.Limits.PathLength, "limit of `N` bytes in an entry's name")
	f.done()
	return in
}

// options completes the flags with the inputs and the defaults of the command line.
func (in *inputFlags) options(cmd *cobra.Command, inputs []string) (cldoctor.Options, error) {
	o := in.Options
	o.Inputs = inputs
	if _, err := os.Lstat(config.DefaultFile); err == nil && !cmd.Flags().Changed("config") {
		o.Config = config.DefaultFile
	}
	if in.noCache {
		o.CacheDir = ""
	} else if dir, err := os.UserCacheDir(); err == nil && o.CacheDir == "" {
		o.CacheDir = filepath.Join(dir, "cldoctor")
	}
	for _, name := range []string{"release", "jobs", "max-depth", "max-entries", "max-path-length"} {
		if n, _ := cmd.Flags().GetInt(name); n < 1 && cmd.Flags().Changed(name) {
			return o, fmt.Errorf("--%s must be at least 1, not %d", name, n)
		}
	}
	return o, nil
}

// showProgress reports on the scans that follow, until the caller stops it.
func (in *inputFlags) showProgress(cmd *cobra.Command) *progress {
	p := startProgress(cmd.ErrOrStderr())
	in.Progress = p.update
	return p
}

var errNoInputs = errors.New("no input")

// open lays out the inputs. The caller closes the scan.
func (in *inputFlags) open(cmd *cobra.Command, inputs []string) (*cldoctor.Scan, error) {
	o, err := in.scanOptions(cmd, inputs)
	if err != nil {
		return nil, err
	}
	return cldoctor.Open(cmd.Context(), o)
}

// check is open, and runs the rules too.
func (in *inputFlags) check(cmd *cobra.Command, inputs []string) (*cldoctor.Scan, *model.Report, error) {
	o, err := in.scanOptions(cmd, inputs)
	if err != nil {
		return nil, nil, err
	}
	return cldoctor.OpenAndCheck(cmd.Context(), o)
}

// scanOptions is options for a command that needs an input.
func (in *inputFlags) scanOptions(cmd *cobra.Command, inputs []string) (cldoctor.Options, error) {
	o, err := in.options(cmd, inputs)
	if err == nil && len(o.Inputs)+len(o.ClassPath)+len(o.ModulePath) == 0 && o.Config+o.BuildInfo+o.LoaderContext == "" {
		err = fmt.Errorf("%w: name jars, class directories, a war or an APK; see %s --help", errNoInputs, cmd.CommandPath())
	}
	return o, err
}
