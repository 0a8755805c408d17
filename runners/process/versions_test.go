package process

import "testing"

func TestEachNodeIsAllowedItsOwnDeviations(t *testing.T) {
	for version, want := range map[string]string{
		"20.20.2": "timers-phase-repeats,module-in-poll-phase",
		"22.3.0":  "module-in-poll-phase",
		"23.11.0": "module-in-poll-phase",
		"24.16.0": "",
		"24.20.0": "immediate-before-drain",
		"26.10.0": "immediate-before-drain",
		"unknown": "timers-phase-repeats,module-in-poll-phase,immediate-before-drain",
	} {
		got := nodeDeviations(version).String()
		if got != want {
			t.Errorf("Node %s is allowed %q, want %q", version, got, want)
		}
	}
}
