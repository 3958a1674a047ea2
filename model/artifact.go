package model

import "path/filepath"

// Artifact is a file or a folder that was read: a jar, a war, an APK, a dex file.
type Artifact struct {
	// Name is the path as the user gave it, with !/ for nesting.
	Name string
	// Parent is the nearest zip around it, and Entry its path in there. On disk it has neither.
	Parent *Artifact
	Entry  string
}

// Title is Name without the directories on disk.
func (a *Artifact) Title() string {
	if a.Parent == nil {
		return filepath.Base(a.Name)
	}
	return a.Parent.Title() + "!/" + a.Entry
}
