package program

import (
	"strings"
	"testing"
)

func TestOnlyALineCommentIsADirective(t *testing.T) {
	for source, want := range map[string]bool{
		"  DIRECTIVE\n":                          true,
		"'/*'; \"`\"; // it's /* `\nDIRECTIVE\n": true,
		"/* ' */ `${{ a: `}` }}`\nDIRECTIVE\n":   true,
		"`${1\nDIRECTIVE\n}`":                    true,
		"/*\nDIRECTIVE\n*/":                      false,
		"/*/\nDIRECTIVE\n// loopcheck: dance */": false,
		"`\\`\nDIRECTIVE\n`":                     false,
		"`${`\nDIRECTIVE\n`}${{}}\nDIRECTIVE\n`": false,
		"'\\\nDIRECTIVE'":                        false,
	} {
		p := mustParse(t, strings.ReplaceAll(source, "DIRECTIVE", "// loopcheck: deny geolocation"))
		if p.Setup.DenyLocation != want {
			t.Errorf("%q: obeyed is %v", source, !want)
		}
	}
}

func TestAnImportInTextStaysText(t *testing.T) {
	const text = "\nimport a from 'b'\n"
	p := mustParse(t, "await 0; `"+text+"`")
	if got := p.Body[1].(*ExprStmt).Value.(*Template).Texts[0]; got != text {
		t.Errorf("got %q", got)
	}
}

func TestBeforeLoad(t *testing.T) {
	for source, want := range map[string]bool{
		"document.addEventListener('DOMContentLoaded', f)": true,
		"addEventListener('load', f)":                      true,
		"window.onload = f":                                true,
		"console.log('load', f); request.onload = f":       false,
	} {
		if mustParse(t, source).Setup.BeforeLoad != want {
			t.Errorf("%s: want %v", source, want)
		}
	}
}
