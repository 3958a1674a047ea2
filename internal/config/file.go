package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cldoctor/cldoctor/internal/format/tomlline"
)

// key locates a value in a file, by table keys and array indexes.
type key []string

func at(parts ...any) key { return key(nil).and(parts...) }

func (k key) and(parts ...any) key {
	longer := slices.Clone(k)
	for _, part := range parts {
		longer = append(longer, fmt.Sprint(part))
	}
	return longer
}

// file collects the faults of a project's config.
type file struct {
	name   string
	lines  tomlline.Lines
	faults []fault
}

type fault struct {
	line int
	text string
}

// line returns the line of a key, or of the nearest table around it.
func (f *file) line(k key) int {
	for ; len(k) > 0; k = k[:len(k)-1] {
		if line := f.lines.Of(k...); line > 0 {
			return line
		}
	}
	return 1
}

func (f *file) has(k key) bool { return f.lines.Of(k...) != 0 }

func (f *file) fail(k key, err error) { f.faults = append(f.faults, fault{f.line(k), err.Error()}) }

func (f *file) failf(k key, format string, args ...any) { f.fail(k, fmt.Errorf(format, args...)) }

func (f *file) err() error {
	slices.SortFunc(f.faults, func(a, b fault) int { return cmp.Or(a.line-b.line, strings.Compare(a.text, b.text)) })
	var errs []error
	for _, fault := range slices.Compact(f.faults) {
		errs = append(errs, fmt.Errorf("%s:%d: %s", f.name, fault.line, fault.text))
	}
	return errors.Join(errs...)
}

// oneOf reports a value that is neither empty nor among the valid ones.
func (f *file) oneOf(k key, what, value string, valid ...string) {
	if value != "" && !slices.Contains(valid, value) {
		f.fail(k, unknown(what, value, valid))
	}
}

// Nearest returns the valid spelling that is closest to the word.
func Nearest(word string, valid []string) string {
	nearest, least := "", 0
	for _, candidate := range valid {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if nearest == "" || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

func unknown(what, word string, valid []string) error {
	nearest := Nearest(word, valid)
	if len(valid) == 1 || levenshtein.ComputeDistance(strings.ToLower(word), nearest) <= max(2, len(word)/2) {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, word, nearest)
	}
	return fmt.Errorf("unknown %s %q; the nearest is %q, among %s", what, word, nearest, strings.Join(valid, ", "))
}

var (
	configType = reflect.TypeFor[Config]()
	pathType   = reflect.TypeFor[Path]()
)

// checkShape compares a decoded value with the type that is to hold it. The
// decoder would too, but it knows only the last line of a key in [[tables]].
func (f *file) checkShape(value any, t reflect.Type, k key) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == pathType {
		t = reflect.TypeFor[string]()
	}
	v := reflect.ValueOf(value)
	if want := describe(t); describe(v.Type()) != want {
		f.failf(k, "%s must be %s, not %s", spell(k), want, describe(v.Type()))
		return
	}
	switch t.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			f.checkShape(v.Index(i).Interface(), t.Elem(), k.and(i))
		}
	case reflect.Map:
		for name, item := range value.(map[string]any) {
			f.checkShape(item, t.Elem(), k.and(name))
		}
	case reflect.Struct:
		table, _ := value.(map[string]any)
		fields := fieldsOf(t)
		for name, item := range table {
			if field, known := fields[name]; known {
				f.checkShape(item, field, k.and(name))
			} else {
				f.fail(k.and(name), unknown("key", name, keys(fields)))
			}
		}
	}
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name := field.Tag.Get("toml"); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string in quotes"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a fraction"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	}
	if t.PkgPath() == "time" {
		return "a date"
	}
	return "a table"
}

func spell(k key) string {
	isIndex := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	name := strings.Join(slices.DeleteFunc(slices.Clone(k), isIndex), ".")
	if isIndex(k[len(k)-1]) {
		return "each item of " + name
	}
	return name
}
