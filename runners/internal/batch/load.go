package batch

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

const maxStretch = 6

// Stretch returns how long to wait for an engine to start, given how long is usual. A start
// is all work, so it takes longer on a machine with more tasks than cores, where /proc tells that.
func Stretch(usual time.Duration) time.Duration {
	var load float64
	text, _ := os.ReadFile("/proc/loadavg")
	_, _ = fmt.Sscan(string(text), &load) // without the file it stays zero
	factor := min(max(load/float64(runtime.NumCPU()), 1), maxStretch)
	return time.Duration(factor * float64(usual))
}
