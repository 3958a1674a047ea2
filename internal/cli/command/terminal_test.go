package command

import (
	"strings"
	"testing"
	"time"

	"github.com/cldoctor/cldoctor"
)

func TestProgress(t *testing.T) {
	for redraw, want := range map[bool]string{
		true:  eraseLine + "reading classes, 1,000 of 2,000 (3.0 s)\r" + eraseLine,
		false: "cldoctor: reading classes, 1,000 of 2,000 (3 s)\n",
	} {
		var out strings.Builder
		p := &progress{w: &out, redraw: redraw}
		p.update(cldoctor.Reading, 1000, 2000)
		p.draw(3 * time.Second)
		p.stop()
		p.stop()
		if p.draw(time.Minute) || out.String() != want {
			t.Errorf("got %q", &out)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]string{"1000": "1000", "2048": "2K", "500m": "500M", "4GiB": "4G", "1024GB": "1T", "0": "", "K": "", "1.5G": "", "9999999T": ""} {
		var size byteSize
		if err := size.Set(text); (err != nil) != (want == "") || err == nil && size.String() != want {
			t.Errorf("%s: got %s, %v", text, &size, err)
		}
	}
}
