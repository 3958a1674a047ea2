package fetch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const copyGoal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"

type artifact struct {
	coordinates                         string
	group, id, version, kind, qualifier string
}

func parseArtifact(coordinates string) (artifact, error) {
	parts := strings.Split(coordinates, ":")
	if len(parts) < 3 || len(parts) > 5 || slices.Contains(parts, "") {
		return artifact{}, fmt.Errorf("%q is not group:artifact:version[:type[:classifier]]", coordinates)
	}
	defaults := []string{"jar", ""}
	parts = append(parts, defaults[len(parts)-3:]...)
	return artifact{coordinates, parts[0], parts[1], parts[2], parts[3], parts[4]}, nil
}

// path is where a Maven repository keeps the artifact.
func (a artifact) path(repository string) string {
	name := a.id + "-" + a.version
	if a.qualifier != "" {
		name += "-" + a.qualifier
	}
	return filepath.Join(repository, strings.ReplaceAll(a.group, ".", "/"), a.id, a.version, name+"."+a.kind)
}

// Maven returns the files of artifacts, each named group:artifact:version[:type[:classifier]],
// without their dependencies. They lie in a Maven repository's layout. One run of
// mvn fetches all that are missing, so ask for many at once.
func Maven(coordinates ...string) ([]string, error) {
	cache, err := CacheDir()
	if err != nil {
		return nil, err
	}
	if err := requirePins("maven", coordinates...); err != nil {
		return nil, err
	}
	repository := filepath.Join(cache, "maven", "repository")
	artifacts := make([]artifact, len(coordinates))
	paths := make([]string, len(coordinates))
	for i := range coordinates {
		if artifacts[i], err = parseArtifact(coordinates[i]); err != nil {
			return nil, err
		}
		paths[i] = artifacts[i].path(repository)
	}
	if len(absent(artifacts, repository)) > 0 {
		// Maven's own local repository is not safe for two processes either.
		err := locked(repository+".lock", func() error { return download(absent(artifacts, repository), repository) })
		if err != nil {
			return nil, err
		}
	}
	files := make([]fetched, len(paths))
	for i, path := range paths {
		sum, err := checksum(path)
		if err != nil {
			return nil, err
		}
		files[i] = fetched{coordinates[i], sum, path}
	}
	if err := checkPins("maven", files...); err != nil {
		return nil, err
	}
	return paths, nil
}

func absent(artifacts []artifact, repository string) []artifact {
	return slices.DeleteFunc(slices.Clone(artifacts), func(a artifact) bool { return exists(a.path(repository)) })
}

func download(artifacts []artifact, repository string) error {
	if len(artifacts) == 0 {
		return nil
	}
	work, err := os.MkdirTemp(filepath.Dir(repository), "download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := os.WriteFile(filepath.Join(work, "pom.xml"), []byte(copyingPom(artifacts)), 0o644); err != nil {
		return err
	}
	if err := run(work, "mvn", "--batch-mode", "--quiet", copyGoal); err != nil {
		return err
	}
	for i, a := range artifacts {
		path := a.path(repository)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(work, "target", "dependency", strconv.Itoa(i)), path); err != nil {
			return err
		}
	}
	return nil
}

// copyingPom is a project that copies each artifact to a file named after its index.
func copyingPom(artifacts []artifact) string {
	var items strings.Builder
	for i, a := range artifacts {
		fmt.Fprintf(&items, "<artifactItem><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>"+
			"<type>%s</type><classifier>%s</classifier><destFileName>%d</destFileName></artifactItem>\n",
			a.group, a.id, a.version, a.kind, a.qualifier, i)
	}
	return `<project><modelVersion>4.0.0</modelVersion>
<groupId>test</groupId><artifactId>fetch</artifactId><version>1</version><packaging>pom</packaging>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><configuration><artifactItems>
` + items.String() + `</artifactItems></configuration></plugin></plugins></build></project>`
}
