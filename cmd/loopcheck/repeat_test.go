package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/reports/text"
)

func TestAShownCommandGivesItsWordsBack(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip(err)
	}
	want := words{"a/b.js", "", "my file", `it's $HOME \n "x" é`, "sed 's/\\a/b/' |\n\tcat \x1b"}
	shown := text.Plain(shellLine(want))
	out, err := exec.Command(bash, "-c", `printf '%s\0' `+shown).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s gave %q, %v", shown, got, err)
	}
}
