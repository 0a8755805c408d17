//go:build !unix

package js

import "time"

var started = time.Now()

// processorTime returns the most that the process can have run on a processor.
func processorTime() time.Duration { return time.Since(started) }
