package engines_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// processes returns the living processes whose command line holds all the words.
func processes(words ...string) (ids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		line, _ := os.ReadFile(path)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(string(line), word) }) {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			ids = append(ids, id)
		}
	}
	return ids
}

// descendants returns those of the ids that this test process started, at any remove.
func descendants(ids []int) []int {
	return slices.DeleteFunc(ids, func(id int) bool {
		for id > 1 && id != os.Getpid() {
			status, _ := os.ReadFile("/proc/" + strconv.Itoa(id) + "/status")
			_, rest, _ := strings.Cut(string(status), "PPid:\t")
			parent, _, _ := strings.Cut(rest, "\n")
			id, _ = strconv.Atoi(parent)
		}
		return id != os.Getpid()
	})
}

// The test is not parallel, so all that this process has started is the one engine's.
func TestRecovery(t *testing.T) {
	for _, c := range []struct{ name, engine, victim string }{
		{"browser", "chrome", "--user-data-dir"},
		{"renderer", "chrome", "--type=renderer"},
		{"child", "node", ".cjs"},
		{"firefox", "firefox", "--headless"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// The path of a browser's socket must be short, which t.TempDir's is not.
			temp, err := os.MkdirTemp("", "a b")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = os.RemoveAll(temp) }()
			t.Setenv("TMPDIR", temp)
			runner := enginetest.Open(t, c.engine)
			s := newSample(t, "slow", "console.log('before'); setTimeout(console.log, 200, 'after');", "before\nafter")
			s.script.RealClock = true
			checkAll(t, runner, s)

			// A kill that misses the run costs no restart, and is tried again.
			for try := 0; runner.Restarts() == 0; try++ {
				if try == 10 {
					t.Fatal("no kill was counted as a restart")
				}
				victims, killed := descendants(processes(c.victim)), make(chan struct{})
				time.AfterFunc(50*time.Millisecond, func() {
					defer close(killed)
					for _, id := range victims {
						_ = syscall.Kill(id, syscall.SIGKILL) // it may have gone with another
					}
				})
				checkAll(t, runner, s, s)
				<-killed
			}
			checkClose(t, runner, temp)
		})
	}
}

func checkClose(t *testing.T, runner runners.Runner, temp string) {
	t.Helper()
	started := slices.DeleteFunc(descendants(processes()), func(id int) bool { return id == os.Getpid() })
	if err := runner.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
	// A killed process takes a moment to go. After that its command line is empty.
	for try := 0; ; try++ {
		living := processes("\x00")
		left := slices.DeleteFunc(slices.Clone(started), func(id int) bool { return !slices.Contains(living, id) })
		if len(left) == 0 {
			break
		}
		if try == 500 {
			t.Fatalf("processes are left: %v", left)
		}
		time.Sleep(20 * time.Millisecond)
	}
	if _, err := runner.Run(t.Context(), []runners.Script{{Uses: program.Sync}}); err == nil {
		t.Error("a closed runner still runs")
	}
}
