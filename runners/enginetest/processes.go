package enginetest

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TempDir returns a folder for an engine's files. Its path has a space, and unlike that
// of t.TempDir is short enough for a browser's socket.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "a b")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Processes returns the living processes whose command line holds the text. It needs Linux.
func Processes(text string) (ids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, _ := os.ReadFile(path); len(line) > 0 && strings.Contains(string(line), text) {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			ids = append(ids, id)
		}
	}
	return ids
}

// Started returns those of Processes that this one started, at any remove.
func Started(text string) []int {
	return slices.DeleteFunc(Processes(text), func(id int) bool {
		for id > 1 {
			if id = ProcNumber(id, "status", "PPid"); id == os.Getpid() {
				return false
			}
		}
		return true
	})
}

// ProcNumber reads a field from one of a process's files in /proc. It is 0 if the process is gone.
func ProcNumber(id int, file, field string) int {
	text, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(id), file))
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	number, _ := strconv.Atoi(append(strings.Fields(rest), "")[0])
	return number
}
