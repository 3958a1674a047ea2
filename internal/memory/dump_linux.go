package memory

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"

	"golang.org/x/sys/unix"
)

// filterVariable makes the program the filter of another, and holds what it says for that.
const filterVariable = "CLDOCTOR_DUMP_FILTER"

// filterDump is for one allocation that leaps from within the budget to past a ulimit. Go then ends with
// status 2, and nothing in the process can keep it from printing every goroutine. So descriptor 2,
// to which only the runtime still writes, leads to a second process that prints the refusal in its place.
func filterDump(refusal error) {
	from, to, err := os.Pipe()
	if err != nil {
		return
	}
	defer func() { _, _ = from.Close(), to.Close() }()
	filter := exec.Command("/proc/self/exe")
	filter.Env, filter.Stdin, filter.Stderr = append(os.Environ(), filterVariable+"="+refusal.Error()), from, os.Stderr
	own, err := unix.FcntlInt(2, unix.F_DUPFD_CLOEXEC, 3)
	if err == nil && filter.Start() == nil && unix.Dup3(int(to.Fd()), 2, 0) == nil {
		runtimeStderr, os.Stderr = os.Stderr, os.NewFile(uintptr(own), os.Stderr.Name())
	}
}

// runtimeStderr keeps the collector from closing descriptor 2.
var runtimeStderr *os.File //nolint:unused // being reachable is its use

// beFilter does not return in the process that filterDump starts.
func beFilter() {
	refusal := os.Getenv(filterVariable)
	if refusal == "" {
		return
	}
	_ = filter(os.Stderr, os.Stdin, refusal) // there is nowhere else to say so
	os.Exit(0)
}

func filter(w io.Writer, dump io.Reader, refusal string) error {
	start, _ := io.ReadAll(io.LimitReader(dump, 4<<10))
	rest := io.MultiReader(bytes.NewReader(start), dump)
	if regexp.MustCompile(`(?m)^(fatal error|runtime/cgo): .*(out of memory|cannot allocate memory|pthread_create failed)`).Match(start) {
		if _, err := io.WriteString(w, "cldoctor: "+refusal+"\n"); err != nil {
			return err
		}
		w = io.Discard
	}
	_, err := io.Copy(w, rest)
	return err
}
