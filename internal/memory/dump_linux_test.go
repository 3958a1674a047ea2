package memory

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestOnlyTheDumpForWantOfMemoryIsReplaced(t *testing.T) {
	long := strings.Repeat("goroutine 1 [running]:\n", 1000)
	for dump, want := range map[string]string{
		"":                                      "",
		"fatal error: out of memory\n" + long:   "cldoctor: refused\n",
		"panic: p/out of memory.class\n" + long: "panic: p/out of memory.class\n" + long,
	} {
		var got strings.Builder
		if err := filter(&got, strings.NewReader(dump), "refused"); err != nil || got.String() != want {
			t.Errorf("%.30q: got %.30q, %v", dump, &got, err)
		}
	}
}

var leap []byte

// TestMain lets the test binary be a program that allocates without asking.
func TestMain(m *testing.M) {
	if os.Getenv("CLDOCTOR_TEST_LEAP") != "" {
		addressSpace()
		fmt.Fprintln(os.Stderr, "started")
		leap = make([]byte, 3<<30)
	}
	m.Run()
}

func TestALeapPastTheUlimitIsARefusalToo(t *testing.T) {
	// The race detector needs terabytes of addresses, so this program is built without it.
	program := t.TempDir() + "/leap"
	if output, err := exec.Command("go", "test", "-c", "-o", program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, flag := range []string{"-v", "-d"} {
		command := exec.Command("sh", "-c", "ulimit "+flag+` 2097152 && CLDOCTOR_TEST_LEAP=1 exec "$0"`, program)
		output, _ := command.CombinedOutput()
		lines := strings.Split(string(output), "\n")
		if command.ProcessState.ExitCode() != 2 || len(lines) != 3 || lines[0] != "started" || !strings.Contains(lines[1], "--max-memory follows what Go leaves of ulimit "+flag) {
			t.Errorf("%s: %v: %.1000s", flag, command.ProcessState, output)
		}
	}
}
