package program

import (
	"strings"
	"testing"
)

func TestReadTakesFilesAsPeopleSaveThem(t *testing.T) {
	const want = "f('é', `a\\nb`);\n"
	for name, saved := range map[string]string{
		"byte-order mark": "\ufefff('é', `a\nb`)",
		"CRLF":            "f('é', `a\r\nb`)\r\n",
		"shebang":         "#!/usr/bin/env node\nf('é', `a\nb`)",
		"CR":              "// old\rf('é', `a\rb`)\r",
		"UTF-16":          "\xff\xfef\x00(\x00'\x00\xe9\x00'\x00,\x00`\x00a\x00\n\x00b\x00`\x00)\x00",
	} {
		if p, _, err := Read(name, strings.NewReader(saved)); err != nil || p.String() != want {
			t.Errorf("%s: got %v, %v", name, p, err)
		}
	}
	if _, _, err := Read("big.js", strings.NewReader(strings.Repeat(";", maxSourceSize+1))); err == nil {
		t.Error("a file past the limit was read")
	}
}
