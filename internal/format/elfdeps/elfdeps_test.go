package elfdeps_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/cldoctor/cldoctor/internal/format/elfdeps"
	"github.com/cldoctor/cldoctor/internal/testkit/droid"
	"github.com/cldoctor/cldoctor/internal/testkit/recording"
)

func TestReadsWhatTheLinkerWrote(t *testing.T) {
	recording.Start(t)
	want := &elfdeps.Library{Needed: []string{"liblog.so", "libz.so"}, Functions: []string{"Java_p_A_m"}, HasOnLoad: true}
	for _, narrow := range []bool{false, true} {
		data := droid.Library{Functions: []string{"Java_p_A_m", "JNI_OnLoad", "helper"}, Needs: want.Needed, Narrow: narrow}.Compile(t)
		if got, err := elfdeps.Read(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
		// Damage gives an error or a library, and never a panic.
		for at := range data {
			damaged := slices.Concat(data[:at], bytes.Repeat([]byte{0xFF}, 8), data[min(at+8, len(data)):])
			for _, bad := range [][]byte{data[:at], damaged} {
				if got, err := elfdeps.Read(bad); (got == nil) == (err == nil) {
					t.Fatalf("damage at %d gives %+v and %v", at, got, err)
				}
			}
		}
	}
}

// The names follow the JNI specification.
func TestNamesOfFunctions(t *testing.T) {
	for function, want := range map[string][2]string{
		"Java_p_q_A_m":           {"p.q.A", "m"},
		"Java_p_A_00024B_get_1x": {"p.A$B", "get_x"},
		"Java_p_A__1hidden":      {"p.A", "_hidden"},
		"Java_A_caf_000e9":       {"A", "café"},
	} {
		if got := elfdeps.Function(want[0], want[1]); got != function {
			t.Errorf("%v has the function %s, want %s", want, got, function)
		}
		for _, parameters := range []string{"", "__", "__ILjava_lang_String_2", "___3I"} {
			if class, method := elfdeps.Method(function + parameters); [2]string{class, method} != want {
				t.Errorf("%s%s is %s.%s, want %v", function, parameters, class, method, want)
			}
		}
	}
}
