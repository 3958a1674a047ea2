package plan

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/archive"
)

// Launch is what a java command, or several parts of one, say about class loading.
type Launch struct {
	Inputs, ClassPath, ModulePath, BootPath []string
	Entries                                 []string
	// Jar is that of -jar, which is among the Inputs too, and MainModule that of -m.
	Jar, MainModule string
	// Modules has the values of --add-modules, and Agents the jars of -javaagent.
	Modules, Agents []string
	Patches         []Patch
	Preview         bool
	// Starts says that the command names what to run, and so is whole.
	Starts bool
	// Unmodelled has the options that change loading in a way that is left out.
	Unmodelled []string
	// opened has values of --add-exports and --add-opens: module/package=target.
	opened []string
}

// Patch is an element of --patch-module.
type Patch struct{ Module, Path string }

// With returns both launches as one.
func (l Launch) With(more Launch) Launch {
	return Launch{
		Inputs: slices.Concat(l.Inputs, more.Inputs), ClassPath: slices.Concat(l.ClassPath, more.ClassPath),
		ModulePath: slices.Concat(l.ModulePath, more.ModulePath), BootPath: slices.Concat(l.BootPath, more.BootPath),
		Entries: slices.Concat(l.Entries, more.Entries), Jar: cmp.Or(more.Jar, l.Jar), MainModule: cmp.Or(more.MainModule, l.MainModule),
		Modules: slices.Concat(l.Modules, more.Modules), Agents: slices.Concat(l.Agents, more.Agents),
		Patches: slices.Concat(l.Patches, more.Patches), Preview: l.Preview || more.Preview, Starts: l.Starts || more.Starts,
		Unmodelled: slices.Concat(l.Unmodelled, more.Unmodelled), opened: slices.Concat(l.opened, more.opened),
	}
}

// Relocated returns the launch with each path as place has it. An empty one is dropped.
func (l Launch) Relocated(place func(path string) string) Launch {
	for _, paths := range []*[]string{&l.Inputs, &l.ClassPath, &l.ModulePath, &l.BootPath, &l.Agents} {
		var placed []string
		for _, path := range *paths {
			if path = place(path); path != "" {
				placed = append(placed, path)
			}
		}
		*paths = placed
	}
	var patches []Patch
	for _, patch := range l.Patches {
		if patch.Path = place(patch.Path); patch.Path != "" {
			patches = append(patches, patch)
		}
	}
	if l.Patches = patches; l.Jar != "" {
		l.Jar = place(l.Jar)
	}
	return l
}

// Grants returns, as module/package, what is opened to the class path or to a module path.
func (l *Launch) Grants() []string {
	var grants []string
	for _, option := range l.opened {
		grant, targets, _ := strings.Cut(option, "=")
		if strings.Contains(grant, "/") && (slices.Contains(strings.Split(targets, ","), "ALL-UNNAMED") || targets != "" && l.MainModule != "" || targets != "" && len(l.ModulePath) > 0) {
			grants = append(grants, grant)
		}
	}
	return grants
}

// Options spells what a config has no other key for.
func (l *Launch) Options() []string {
	var options []string
	for _, jar := range l.Agents {
		options = append(options, "-javaagent:"+jar)
	}
	for _, patch := range l.Patches {
		options = append(options, "--patch-module="+patch.Module+"="+patch.Path)
	}
	if l.Preview {
		options = append(options, "--enable-preview")
	}
	if options = append(options, l.Unmodelled...); l.MainModule != "" {
		options = append(options, "--module="+l.MainModule)
	}
	return options
}

// splitClassPath gives an empty element java's meaning, the working directory.
func splitClassPath(list string) []string {
	paths := filepath.SplitList(list)
	for i, path := range paths {
		if path == "" {
			paths[i] = "."
		}
	}
	return paths
}

// SplitList splits a list of paths, and drops the empty ones.
func SplitList(list string) []string {
	return slices.DeleteFunc(filepath.SplitList(list), func(path string) bool { return path == "" })
}

// ParseLaunch takes the options of a java command that bear on class loading. The arguments may also be a bare list of inputs.
func ParseLaunch(args []string) (l Launch) {
	for len(args) > 0 && !l.Starts {
		option, value, joined := strings.Cut(args[0], "=")
		word := args[0]
		args = args[1:]
		if !joined && takesValue(option) && len(args) > 0 {
			word, value, args = word+"="+args[0], args[0], args[1:]
		}
		l.take(word, option, value)
	}
	return l
}

func takesValue(option string) bool {
	switch option {
	case "-cp", "-classpath", "--class-path", "--classpath", "-p", "--module-path", "-jar", "-m", "--module",
		"--add-modules", "--add-exports", "--add-opens", "--add-reads", "--limit-modules", "--patch-module",
		"--upgrade-module-path", "--enable-native-access", "--source":
		return true
	}
	return false
}

func (l *Launch) take(word, option, value string) {
	switch option {
	case "-cp", "-classpath", "--class-path", "--classpath", "-Djava.class.path":
		l.ClassPath = splitClassPath(value)
	case "-p", "--module-path":
		l.ModulePath = SplitList(value)
	case "--add-modules":
		l.Modules = append(l.Modules, strings.Split(value, ",")...)
	case "--add-exports", "--add-opens":
		l.opened = append(l.opened, value)
	case "--patch-module":
		module, list, _ := strings.Cut(value, "=")
		for _, path := range SplitList(list) {
			l.Patches = append(l.Patches, Patch{module, path})
		}
	case "--enable-preview":
		l.Preview = true
	case "-jar":
		l.Inputs, l.Jar, l.ClassPath, l.Starts = append(l.Inputs, value), value, nil, true
	case "-m", "--module":
		module, class, _ := strings.Cut(value, "/")
		if l.MainModule, l.Starts = module, true; class != "" {
			l.Entries = append(l.Entries, class)
		}
	default:
		l.takeWord(word, option)
	}
}

// unmodelled has the start of each option that bears on loading or linking, and that no graph can express.
var unmodelled = []string{
	"--upgrade-module-path", "--limit-modules", "--add-reads", "--illegal-access", "--source", "-Xbootclasspath", "-agentpath:",
	"-noverify", "-Xverify:none", "-XX:-BytecodeVerification", "-XX:Flags", "-XX:VMOptionsFile", "-Djava.system.class.loader",
	"-Djava.ext.dirs", "-Djava.endorsed.dirs", "-Djdk.util.jar.", "-Djdk.module.", "-Dloader.",
}

func (l *Launch) takeWord(word, option string) {
	if list, found := strings.CutPrefix(word, "-Xbootclasspath/a:"); found {
		l.BootPath = append(l.BootPath, SplitList(list)...)
	} else if jar, found := strings.CutPrefix(option, "-javaagent:"); found {
		l.Agents = append(l.Agents, jar)
	} else if slices.ContainsFunc(unmodelled, func(start string) bool { return strings.HasPrefix(word, start) }) {
		if strings.HasPrefix(word, "-agentpath:") {
			word = option // an agent's own options may hold a key
		}
		l.Unmodelled = append(l.Unmodelled, word)
	} else if strings.HasPrefix(word, "-") {
		return
	} else if len(l.ClassPath)+len(l.ModulePath) > 0 && !strings.ContainsAny(word, `/\*:;`) && !archive.HasExtension(word, ".jar") {
		l.Entries, l.Starts = append(l.Entries, word), true
	} else {
		l.Inputs = append(l.Inputs, SplitList(word)...)
	}
}
