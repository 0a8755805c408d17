package process

import (
	"fmt"

	"github.com/loopcheck/loopcheck/program"
)

// plainMinor gives, for a major version of Node, a minor one that was seen to make none of program.NodeVersions.
var plainMinor = map[int]int{22: 22, 24: 16, 25: 8}

// nodeDeviations returns the part of program.NodeVersions that a version of Node may make.
// Changes are backported, so a release on either side of a plain one is allowed what lies on that side.
func nodeDeviations(version string) program.Deviations {
	var major, minor int
	_, err := fmt.Sscanf(version, "%d.%d", &major, &minor)
	plain, seen := plainMinor[major]
	switch {
	case err != nil, major < 10: // some other engine, under Node's name
		return program.NodeVersions
	case major >= 26, seen && minor > plain:
		return program.ImmediateBeforeDrain
	case !seen, minor < plain:
		return program.ModuleInPollPhase
	}
	return 0
}

// libuvDeviations is the part that comes from libuv, of which a build of Node may link any version.
func libuvDeviations(version string) program.Deviations {
	var minor int
	_, err := fmt.Sscanf(version, "1.%d", &minor)
	if err != nil || minor < 48 {
		return program.TimersPhaseRepeats
	}
	return 0
}
