package engines_test

import (
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// The test is not parallel, so all that this process has started is the one engine's.
func TestRecovery(t *testing.T) {
	for _, c := range []struct{ name, engine, victim string }{
		{"browser", "chrome", "--user-data-dir"},
		{"renderer", "chrome", "--type=renderer"},
		{"child", "node", ".cjs"},
		{"firefox", "firefox", "--headless"},
	} {
		t.Run(c.name, func(t *testing.T) {
			temp := enginetest.TempDir(t)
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
				victims, killed := enginetest.Started(c.victim), make(chan struct{})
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
	started := enginetest.Started("")
	if err := runner.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
	// A killed process takes a moment to go. After that its command line is empty.
	for try := 0; ; try++ {
		living := enginetest.Processes("")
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
