package goja

import (
	"testing"

	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

func TestAStopWhilePreparingIsNoPanic(t *testing.T) {
	loop := newVirtualLoop()
	loop.stop(batch.Hang)
	if err := loop.prepare(nil); err == nil {
		t.Error("a stopped runtime was prepared")
	}
}
