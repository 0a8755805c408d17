package reports

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/oracle/explain"
	"github.com/loopcheck/loopcheck/reports/text"
)

// explanations is the folder of the step-through pages, beside the dashboard.
const explanations = "findings"

// anchor names a finding in URLs and file names. A hash does, whatever the engine is called.
func anchor(engine, id string) string {
	return fmt.Sprintf("f%.6x", sha256.Sum256([]byte(engine+"\n"+id)))
}

// writeExplanations returns the address of each page that it wrote, by anchor. A
// program that the oracle cannot run to its end gets none.
func writeExplanations(dir string, entries []entry) (map[string]string, error) {
	pages := map[string]string{}
	for _, e := range entries {
		var page bytes.Buffer
		in := explain.Input{Title: text.Plain(e.ID() + " on " + e.Engine.Name), Source: e.Source, Host: e.Engine.Host, Observed: e.Observed}
		if explain.Page(&page, in) != nil {
			continue
		}
		if len(pages) == 0 {
			if err := output.MakeFolder(filepath.Join(dir, explanations)); err != nil {
				return nil, err
			}
		}
		name := anchor(e.Engine.Name, e.ID())
		pages[name] = explanations + "/" + name + ".html"
		if err := output.Replace(filepath.Join(dir, pages[name]), page.Bytes()); err != nil {
			return nil, err
		}
	}
	return pages, nil
}
