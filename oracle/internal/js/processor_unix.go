//go:build unix

package js

import (
	"syscall"
	"time"
)

// processorTime returns how long the process has run on a processor.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // which fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
