package reports

import (
	"encoding/xml"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/loopcheck/loopcheck/internal/output"
)

// CheckFolder returns an error if Write could not write to dir, or would replace a file
// that no report wrote. It changes nothing.
func CheckFolder(dir string) error {
	err := output.CheckKinds(dir, map[string]output.Kind{
		"summary.md": {Prefix: "## loopcheck: "},
		"junit.xml":  {Prefix: strings.TrimSpace(xml.Header), Mark: `<testsuites name="loopcheck" tests=`},
		"index.html": {Prefix: "<!doctype html>", Mark: "<p>loopcheck · "},
	})
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, explanations)
	names, err := fs.Glob(os.DirFS(dir), anchorPattern+".html")
	if err != nil {
		return err
	}
	pages := map[string]output.Kind{}
	for _, name := range names {
		pages[name] = output.Explanation
	}
	return output.CheckKinds(dir, pages)
}

// anchorPattern matches whatever anchor returns.
var anchorPattern = "f" + strings.Repeat("[0-9a-f]", 12)
