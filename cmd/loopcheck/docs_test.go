package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	actionlint, err := exec.LookPath(filepath.Join(os.Getenv("LOOPCHECK_ENGINES"), "actionlint", "bin", "actionlint"))
	if err != nil && os.Getenv("LOOPCHECK_REQUIRE_ENGINES") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(readFile(t, "../../docs/nightly.md"))
	if example == nil {
		t.Fatal("docs/nightly.md shows no workflow")
	}
	for _, file := range []string{".github/workflows/ci.yml", ".github/workflows/nightly.yml", "-"} {
		lint := exec.Command(actionlint, file)
		lint.Dir, lint.Stdin = "../..", strings.NewReader(example[1])
		if out, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", file, err, out)
		}
	}
}

var (
	shownCommand = regexp.MustCompile(`(?m)(?:^|[|;] |run: )[ \t]*loopcheck ((?:'[^'\n]*'|[^|;>#\n])+)`)
	shownWord    = regexp.MustCompile(`'[^']*'|\S+`)
	shellBlock   = regexp.MustCompile("(?s)```(?:sh|yaml)\n(.*?)```")
)

// Nothing else would notice a wrong flag in a workflow before the night that it runs.
func TestShownCommandsParse(t *testing.T) {
	newParser := func() *kong.Kong { return kong.Must(&commands{}, kong.Vars{"engines": ""}) }
	texts := []string{readFile(t, "../../.github/workflows/nightly.yml")}
	pages, _ := filepath.Glob("../../docs/*.md") // the pattern is well formed
	for _, page := range append(pages, "../../README.md") {
		for _, block := range shellBlock.FindAllStringSubmatch(readFile(t, page), -1) {
			texts = append(texts, block[1])
		}
	}
	for _, command := range newParser().Model.Leaves(true) {
		texts = append(texts, command.Detail)
	}
	for _, line := range shownCommand.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		words := shownWord.FindAllString(os.Expand(line[1], func(string) string { return "1" }), -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `'"`)
		}
		if _, err := newParser().Parse(words); err != nil {
			t.Errorf("loopcheck %s: %v", line[1], err)
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
