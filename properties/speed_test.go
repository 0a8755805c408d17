package properties_test

import (
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// BenchmarkCampaign is for profiling our side of a campaign. .ci/bench times whole commands.
func BenchmarkCampaign(b *testing.B) {
	for _, name := range []string{"goja", "goja-nodejs", "chrome", "node"} {
		b.Run(name, func(b *testing.B) {
			runner := enginetest.Open(b, name)
			b.ResetTimer()
			got, err := properties.Campaign{Seed: 1, Features: program.Core, Programs: b.N, NoCorpus: true}.Run(b.Context(), runner)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(got.Programs)/got.Seconds, "programs/s")
		})
	}
}

// BenchmarkCheck times the entry point from Go, on an engine that makes a new runtime for each script.
func BenchmarkCheck(b *testing.B) {
	engine := bareGoja("")
	engine.Programs = b.N
	got, err := properties.Check(b.Context(), engine)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(got.Programs)/got.Seconds, "programs/s")
}
