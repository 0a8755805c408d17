package harness

import (
	"fmt"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

// exclusive is the features that reach into what the programs of a realm share.
const exclusive = program.Patches | program.Errors | program.Rejections | program.Mutations |
	program.Events | program.Clicks | program.WindowMessages | program.Storage

// Exclusive reports whether the script must have its realm to itself while it runs.
func Exclusive(script runners.Script) bool {
	return script.Exclusive || script.Uses.Has(exclusive) || len(script.Setup.Clicks) > 0
}

// Load returns the command that has a page replay the script that its server holds,
// on a virtual clock or the real one.
func Load(script runners.Script, virtual bool) string {
	kind := "text/javascript"
	if script.Setup.Module {
		kind = "module"
	}
	job := jobOf(0, script)
	job.Virtual, job.BeforeLoad = virtual, script.Setup.BeforeLoad
	return fmt.Sprintf("load(%s, %q);", literal(job), kind)
}

// run returns the command that has a harness run the chunk.
func run(chunk batch.Chunk) string {
	jobs := make([]job, len(chunk.IDs))
	for i, id := range chunk.IDs {
		jobs[i] = jobOf(id, chunk.Scripts[i])
		if i > 0 && jobs[i].Rejections {
			jobs[i-1].FlushRejections = true
		}
	}
	return fmt.Sprintf("harness.run(%s, %t, (function (%s) {\n%s\n}));", literal(jobs), chunk.Lane.Together, batch.Define, chunk.Bundle)
}

// A job is what the harness needs to know of a script.
type job struct {
	ID         int      `json:"id"`
	Clicks     []string `json:"clicks,omitempty"`
	Patches    bool     `json:"patches,omitempty"`
	Rejections bool     `json:"rejections,omitempty"`
	// Listens says that the script may listen for what is uncaught.
	Listens bool `json:"listens,omitempty"`
	// FlushRejections says that this script or the next would see an event about a
	// rejection that is still on its way.
	FlushRejections bool `json:"flushRejections,omitempty"`
	Untidy          bool `json:"untidy,omitempty"`
	// Virtual says that waits take no time, and so earn no patience.
	Virtual bool `json:"virtual,omitempty"`
	// BeforeLoad says that the page goes on loading until it posts to /loaded.
	BeforeLoad bool `json:"beforeLoad,omitempty"`
}

func jobOf(id int, script runners.Script) job {
	return job{
		ID:              id,
		Clicks:          script.Setup.Clicks,
		Patches:         script.Uses.Has(program.Patches),
		Rejections:      script.Uses.Has(program.Rejections),
		Listens:         script.Uses.Has(program.Errors | program.Rejections),
		FlushRejections: script.Uses.Has(program.Rejections),
		Untidy:          Exclusive(script) || script.Uses.Has(program.Channels),
	}
}
