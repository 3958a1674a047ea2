package cldoctor

import (
	"cmp"
	"context"
	"errors"

	"github.com/cldoctor/cldoctor/internal/deploy"
)

// ConfigFile returns a commented cldoctor.toml, to be kept in dir, with which
// a check needs no inputs. It leaves out Mappings, for which the format has no key.
func (s *Scan) ConfigFile(ctx context.Context, dir string) (string, error) {
	switch o := s.options; {
	case o.Config != "":
		return "", errors.New("these inputs have a config already: " + o.Config)
	case o.BuildInfo != "":
		return "", errors.New("a build plugin names the class path on each run, so a config cannot stand for --build-info")
	case o.LoaderContext != "":
		return "", errors.New("a config has no key for --loader-context; cldoctor graph shows the loaders to write as [[loader]] tables")
	}
	request := s.request()
	request.LookupsOnly = true
	text, err := deploy.Scaffold(request, dir)
	return text, cmp.Or(s.interruption(), ctx.Err(), err)
}

// CheckConfig returns what is wrong with a cldoctor.toml, without opening the inputs that it names.
func CheckConfig(path string) error {
	return (&Scan{options: Options{Config: path}}).readSettings()
}
