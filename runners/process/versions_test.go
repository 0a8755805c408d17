package process

import "testing"

func TestEachNodeIsAllowedItsOwnDeviations(t *testing.T) {
	for version, want := range map[string]string{
		"20.20.2": "module-in-poll-phase",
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

func TestOnlyAnOldLibuvRepeatsTheTimersPhase(t *testing.T) {
	for version, want := range map[string]bool{"1.46.0": true, "1.48.0": false, "unknown": true} {
		got := libuvDeviations(version) != 0
		if got != want {
			t.Errorf("libuv %s: %v", version, got)
		}
	}
}
