package buildfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// module is a directory with a build file.
type module struct {
	buildFile string
	// declarations has its own first, then those that it inherits.
	declarations []declaration
	// lineage is its pom and the parents that are in the repository.
	lineage []*pom
	// children are the directories of the modules that it lists.
	children []string
	// artifact and project are what Maven and Gradle modules call it.
	artifact, project string
}

// gradleBuild is what the projects under one settings script share.
type gradleBuild struct {
	catalog   map[string][]declaration
	libraries []declaration
	// shared are convention plugins, scripts to apply, and constants in buildSrc.
	shared []*script
}

var buildFileNames = []string{"pom.xml", "build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"}

// moduleAt returns the module of a directory, or nil.
func (r *repository) moduleAt(dir string) *module {
	if len(r.modules) >= mostModules || !isWithin(r.root, dir) {
		return r.modules[dir]
	}
	return memo(r.modules, dir, func() *module {
		var m *module
		for _, name := range buildFileNames {
			if file := filepath.Join(dir, name); r.read(file) == nil {
				continue
			} else if m == nil {
				m = r.moduleOf(file)
			} else if isPOM(m.buildFile) {
				// A project on its way from Maven to Gradle has both.
				r.addGradle(m, dir)
				break
			}
		}
		return m
	})
}

// moduleOf reads a module with the build tool that the file is for.
func (r *repository) moduleOf(buildFile string) *module {
	m := &module{buildFile: buildFile}
	if isPOM(buildFile) {
		r.addMaven(m)
	} else {
		r.addGradle(m, filepath.Dir(buildFile))
	}
	return m
}

func isPOM(file string) bool { return strings.HasSuffix(file, ".xml") }

func (r *repository) pom(file string) *pom {
	return memo(r.poms, file, func() *pom {
		if doc := r.read(file); doc != nil {
			return parsePOM(doc)
		}
		return nil
	})
}

func (r *repository) addMaven(m *module) {
	var lineage []*pom
	for file := m.buildFile; len(lineage) < mostParents; {
		p := r.pom(file)
		if p == nil || slices.Contains(lineage, p) {
			break
		}
		lineage = append(lineage, p)
		if p.parentPath == "" {
			break
		}
		if file = resolveFrom(filepath.Dir(file), p.parentPath); !isPOM(file) {
			file = filepath.Join(file, "pom.xml")
		}
	}
	if len(lineage) == 0 {
		return
	}
	m.lineage = lineage
	m.declarations, m.artifact = pomDeclarations(lineage), lineage[0].properties["project.artifactId"]
	for _, name := range lineage[0].modules {
		child := resolveFrom(filepath.Dir(m.buildFile), name)
		if isPOM(child) {
			child = filepath.Dir(child)
		}
		m.children = append(m.children, child)
	}
}

func (r *repository) readScripts(dir string, suffixes ...string) []*script {
	var scripts []*script
	for _, doc := range r.readAll(dir, suffixes...) {
		scripts = append(scripts, memo(r.scripts, doc.file, func() *script { return parseScript(doc) }))
	}
	return scripts
}

var scriptSuffixes = []string{".gradle", ".gradle.kts"}

// addGradle reads the scripts of a project, of the projects above it and of their build.
func (r *repository) addGradle(m *module, dir string) {
	top := nearest(dir, "settings.gradle", "settings.gradle.kts")
	if top == "" || !isWithin(r.root, top) {
		top = dir
	}
	m.project = projectKey(strings.ReplaceAll(strings.TrimPrefix(dir, top), string(filepath.Separator), ":"))
	build := memo(r.builds, top, func() *gradleBuild { return r.readGradleBuild(top) })
	scope := gradleScope{variables: map[string]string{}, catalog: build.catalog}
	var scripts []*script
	for above := range upward(dir) {
		scripts = append(scripts, r.readScripts(above, scriptSuffixes...)...)
		if doc := r.read(filepath.Join(above, "gradle.properties")); doc != nil {
			parseProperties(doc, scope.variables)
		}
		if above == top {
			break
		}
	}
	scripts = append(scripts, build.shared...)
	for _, s := range scripts {
		s.collectVariables(scope.variables)
	}
	for _, s := range scripts {
		m.declarations = append(m.declarations, s.declarations(scope)...)
		if dir == top && strings.HasPrefix(filepath.Base(s.file), "settings.") {
			for _, project := range s.includes() {
				m.children = append(m.children, filepath.Join(top, strings.ReplaceAll(project, ":", "/")))
			}
		}
	}
	m.declarations = append(m.declarations, build.libraries...)
	if doc := r.read(filepath.Join(dir, "gradle.lockfile")); doc != nil {
		m.declarations = append(m.declarations, parseLockfile(doc)...)
	}
}

func (r *repository) readGradleBuild(top string) *gradleBuild {
	const catalogSuffix = ".versions.toml"
	build := &gradleBuild{catalog: map[string][]declaration{}}
	for _, doc := range r.readAll(filepath.Join(top, "gradle"), catalogSuffix) {
		name := strings.TrimSuffix(filepath.Base(doc.file), catalogSuffix)
		build.libraries = append(build.libraries, parseCatalog(doc, name, build.catalog)...)
	}
	build.shared = r.readScripts(filepath.Join(top, "gradle"), scriptSuffixes...)
	logic := filepath.Join(top, "build-logic")
	for _, project := range append([]string{filepath.Join(top, "buildSrc"), logic}, r.subdirectories(logic)...) {
		for _, language := range r.subdirectories(filepath.Join(project, "src", "main")) {
			build.shared = append(build.shared, r.readScripts(language, ".gradle", ".gradle.kts", ".kt")...)
		}
	}
	return build
}

// modulesAround returns the modules whose directories hold the path, innermost first.
func (r *repository) modulesAround(path string) []*module {
	if stat, err := os.Stat(path); err != nil || !stat.IsDir() {
		path = filepath.Dir(path)
	}
	var modules []*module
	for dir := range upward(path) {
		if m := r.moduleAt(dir); m != nil {
			modules = append(modules, m)
		}
	}
	return modules
}

// withChildren follows the lists of modules that builds keep, which is quicker
// than a walk of the tree and passes over samples and test fixtures.
func (r *repository) withChildren(modules []*module) []*module {
	var all []*module
	seen := map[*module]bool{nil: true}
	for queue := slices.Clone(modules); len(queue) > 0; queue = queue[1:] {
		if m := queue[0]; !seen[m] {
			seen[m] = true
			all = append(all, m)
			for _, child := range m.children {
				queue = append(queue, r.moduleAt(child))
			}
		}
	}
	return all
}

// suppliers returns the modules that can put a library into the first of those around
// a path: itself, the modules that it lists, and those that any of these depend on.
func (r *repository) suppliers(around []*module) []*module {
	if known, found := r.supplied[around[0]]; found {
		return known
	}
	suppliers := r.withChildren(around[:1])
	rest := slices.DeleteFunc(r.withChildren(around), func(m *module) bool { return slices.Contains(suppliers, m) })
	for i := 0; i < len(suppliers); i++ {
		rest = slices.DeleteFunc(rest, func(m *module) bool {
			needed := slices.ContainsFunc(suppliers[i].declarations, m.isShippedBy)
			if needed {
				suppliers = append(suppliers, m)
			}
			return needed
		})
	}
	r.supplied[around[0]] = suppliers
	return suppliers
}

func (m *module) isShippedBy(d declaration) bool {
	return d.strength == shipped && (d.Artifact != "" && d.Artifact == m.artifact || d.project != "" && d.project == m.project)
}
