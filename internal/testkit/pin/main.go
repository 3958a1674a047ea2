// Command pin fetches third-party files, adds those that have no pin to
// testdata/pins/AREA.txt, and prints where they are.
//
//	go run ./internal/testkit/pin AREA maven|npm|conda NAME...
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/cldoctor/cldoctor/internal/testkit/fetch"
)

func main() {
	paths, err := pin(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "pin:", err)
		os.Exit(1)
	}
	for _, path := range paths {
		fmt.Println(path)
	}
}

func pin(args []string) ([]string, error) {
	usage := errors.New("usage: pin AREA maven|npm|conda NAME [NAME ...]")
	if len(args) < 3 {
		return nil, usage
	}
	area, registry, names := args[0], args[1], args[2:]
	if err := os.Setenv("CLDOCTOR_PIN", area); err != nil {
		return nil, err
	}
	if registry == "maven" {
		return fetch.Maven(names...)
	}
	get := map[string]func(string) (string, error){"npm": fetch.NPM, "conda": fetch.Conda}[registry]
	if get == nil {
		return nil, usage
	}
	var paths []string
	for _, name := range names {
		path, err := get(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}
