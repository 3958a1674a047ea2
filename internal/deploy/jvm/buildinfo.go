package jvm

// resolvedClassPath opens the class path that a build plugin handed over. An
// input beside it is the same code packaged, and is checked in its place.
func (b *builder) resolvedClassPath() []entry {
	if b.BuildInfo == nil || len(b.launch.inputs) > 0 {
		return nil
	}
	var paths []string
	for _, e := range b.BuildInfo.ClassPath {
		paths = append(paths, e.Path)
	}
	var entries []entry
	for i, opened := range b.expandAll(paths, asJava) {
		for _, e := range opened {
			e.own, e.provided = b.BuildInfo.ClassPath[i].Own, b.BuildInfo.ClassPath[i].Provided
			entries = append(entries, e)
		}
	}
	return entries
}
