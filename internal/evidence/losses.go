package evidence

import (
	"archive/zip"
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/cldoctor/cldoctor/internal/format/pom"
	"github.com/cldoctor/cldoctor/model"
)

// Loss is what a merged jar's file lacks of the copies that its libraries had.
type Loss struct {
	Resource string
	// Libraries are the titles of those whose part is gone.
	Libraries []string
	// Classes are in the jar, and were named only there.
	Classes []string
}

// Losses compares the wanted files of a merged jar with those of the jars that it was made from.
func (e *Evidence) Losses(source *model.Source, wanted func(resource string) bool) (losses []Loss) {
	j := e.jarOf[source]
	if j == nil || j.Size() == 0 || len(e.repositories().all()) == 0 {
		return nil
	}
	var names []string
	for _, resource := range source.Content.Resources() {
		if wanted(resource.Name) {
			names = append(names, resource.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	parts := slices.DeleteFunc(slices.Clone(j.parts().named), func(part *library) bool { return part.project() == nil })
	originals := make([]map[string][]byte, len(parts))
	for i, part := range parts {
		originals[i] = readEntries(e.Move(part, part.Version).Jar, names)
	}
	for _, name := range names {
		kept, err := source.Content.ReadResource(name)
		if err != nil {
			continue // the scan reports it
		}
		loss := Loss{Resource: name}
		isOneCopy := slices.ContainsFunc(originals, func(files map[string][]byte) bool { return files[name] != nil && bytes.Equal(files[name], kept) })
		listed := classesNamed(source, kept)
		for i, part := range parts {
			original := originals[i][name]
			lost := slices.DeleteFunc(classesNamed(source, original), func(class string) bool { return slices.Contains(listed, class) })
			// Merging may rewrite a file, so other text counts only where nothing was merged. A list of classes has none.
			if len(lost) > 0 || isOneCopy && !strings.HasPrefix(name, "META-INF/") && hasOtherLines(original, kept) {
				loss.Libraries, loss.Classes = append(loss.Libraries, part.title), append(loss.Classes, lost...)
			}
		}
		if loss.Classes = slices.Compact(slices.Sorted(slices.Values(loss.Classes))); loss.Libraries != nil {
			losses = append(losses, loss)
		}
	}
	return losses
}

var (
	comment    = regexp.MustCompile(`(?m)(?:^|[ \t])(?:#|//)[[:print:]\t]*\r?$`)
	dottedName = regexp.MustCompile(`[a-z]\w*(?:\.[\w$]+)+`)
)

// classesNamed returns those of a source's classes that a file names, be it text or not.
func classesNamed(source *model.Source, data []byte) (classes []string) {
	for _, name := range dottedName.FindAll(comment.ReplaceAll(data, nil), -1) {
		if _, has := source.Find(model.ClassName(string(name))); has {
			classes = append(classes, string(name))
		}
	}
	return classes
}

func hasOtherLines(original, kept []byte) bool {
	for line := range bytes.Lines(comment.ReplaceAll(original, nil)) {
		if !bytes.Contains(kept, bytes.TrimSpace(line)) {
			return true
		}
	}
	return false
}

// readEntries passes over what cannot be read, which is no evidence.
func readEntries(path string, names []string) map[string][]byte {
	jar, err := zip.OpenReader(path)
	if err != nil {
		return nil
	}
	defer jar.Close()
	files := map[string][]byte{}
	for _, entry := range jar.File {
		if _, wanted := slices.BinarySearch(names, entry.Name); !wanted || entry.UncompressedSize64 > pom.Largest {
			continue
		}
		if reader, err := entry.Open(); err == nil {
			if data, err := io.ReadAll(reader); err == nil {
				files[entry.Name] = data
			}
		}
	}
	return files
}
