package node

import (
	"testing"

	"github.com/loopcheck/loopcheck/oracle/internal/inventorytest"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

var listed = inventorytest.Objects{Others: map[string]string{
	"process":         "process",
	"fs":              "require('fs')",
	"fs/promises":     "require('fs/promises')",
	"timers":          "require('timers')",
	"timers/promises": "require('timers/promises')",
	"Timeout":         "setTimeout(() => {})",
	"Immediate":       "setImmediate(() => {})",
}}

// Deno and Bun are listed too, since a program may ask for what only they have.
func TestInventoryHasWhatNodeHas(t *testing.T) {
	for _, name := range []string{"node20", "node26", "deno", "bun"} {
		t.Run(name, func(t *testing.T) {
			inventorytest.Check(t, "inventory.txt", enginetest.Open(t, name), listed)
		})
	}
}
