package faulty

import (
	"io/fs"
	"regexp"
	"slices"
	"testing"
)

// A misspelt name would leave an engine without its quirk, or a quirk without its engine.
func TestNamesMatchScripts(t *testing.T) {
	files, err := fs.Glob(scripts, "js/*.js")
	if err != nil {
		t.Fatal(err)
	}
	switches := map[string]bool{"plain-web": true, "plain-node": true}
	for _, file := range files {
		text, err := scripts.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`'(\w+(?:-\w+)+)'`).FindAllSubmatch(text, -1) {
			switches[string(match[1])] = true
		}
	}
	var names []string
	for _, e := range All() {
		if !switches[e.Name] || slices.Contains(names, e.Name) {
			t.Errorf("%s is in no script, or is listed twice", e.Name)
		}
		names = append(names, e.Name)
	}
	for name := range switches {
		if !slices.Contains(names, name) {
			t.Errorf("no engine has the quirk %s", name)
		}
	}
}
