package corpus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// sample returns the checked-in sample, with each old text replaced by the new one after it.
func sample(t *testing.T, edits ...string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/sample.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(edits...).Replace(string(text))
}

func read(t *testing.T, text string) Puzzle {
	t.Helper()
	p, err := Read("sample.txtar", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSample(t *testing.T) {
	got := read(t, sample(t))
	want := Puzzle{
		Name: "sample", File: "sample.txtar", Title: "A shorter timer set later need not win",
		Topics: []Topic{"timers", "basics"}, Difficulty: "medium", Course: 2, Hosts: []program.Host{program.Web},
		Rule: oracle.TimerOrder, Link: oracle.TimerOrder.Link(),
		Source: "setTimeout(() => console.log('long'), 2);\nsetTimeout(() => console.log('short'), 1);\nconsole.log('end');\n",
		Legal:  [][]string{{"end", "short", "long"}, {"end", "long", "short"}}, Tempting: []string{"short", "long", "end"},
		Explanation: "Any timer may be late, so the two may come in either order. Neither can come before the script has ended.",
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Puzzle{}, "Program", "comments")); diff != "" {
		t.Error(diff)
	}
	if err := got.Verify(nil); err != nil {
		t.Error(err)
	}
}

func TestEditorsMakeNoDifference(t *testing.T) {
	encode := func(e encoding.Encoding, text string) string {
		encoded, err := e.NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	clean, windows := sample(t), sample(t, "\n", "\r\n")
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF":            windows,
		"BOM":             encode(unicode.UTF8BOM, clean),
		"UTF-16LE":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), windows),
		"UTF-16BE":        encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		"no last newline": strings.TrimSpace(clean),
		"trailing spaces": sample(t, "\n", " \n"),
		"empty lines":     sample(t, "\n--", "\n\n--", "\nhosts", "\n\nhosts"),
	} {
		if diff := cmp.Diff(clean, string(read(t, text).Format())); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDamageGivesNameAndLine(t *testing.T) {
	whole := sample(t)
	for text, want := range map[string]string{
		"":                                        `1: the field format is missing`,
		"\x00\x01\xff":                            `1: want a field and its value`,
		sample(t, "format: 1", "format: 2"):       `2: this version of loopcheck reads format 1, not 2`,
		sample(t, "title:", "title"):              `3: want a field and its value`,
		sample(t, "basics", "basic"):              `4: unknown topic "basic": choose from basics, `,
		sample(t, "medium", "tough"):              `5: unknown difficulty "tough"`,
		sample(t, "course: 2", "course: 0"):       `6: course is a place counted from 1`,
		sample(t, "course: 2", "title: again"):    `6: a second title field`,
		sample(t, "course:", "lesson:"):           `6: unknown field "lesson"`,
		sample(t, "hosts: web", "hosts: deno"):    `7: unknown host "deno"`,
		sample(t, "timer-order", "order"):         `8: unknown rule "order"`,
		sample(t, "https:", "javascript:"):        `9: a link begins with https://`,
		sample(t, "hosts: web\n", ""):             `8: the field hosts is missing`,
		sample(t, "'short'), 1)", "'short', 1)"):  `12: `,
		sample(t, "-- tempting", "-- wrong"):      `22: unknown section "wrong"`,
		sample(t, "-- tempting", "-- program.js"): `22: a second program.js section`,
		whole[:strings.Index(whole, "-- expl")]:   `25: the section -- explanation -- is missing`,
		whole[:strings.Index(whole, "Any timer")]: `26: the section explanation is empty`,
	} {
		_, err := Read("dir/bad.txtar", strings.NewReader(text))
		if want = "dir/bad.txtar:" + want; err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReadDirReportsEachDamagedFile(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"good.txtar": sample(t), "a.txtar": "", "b.txtar": "\n?", "notes.md": "?", ".b.txtar": "?"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	_, err := ReadDir(dir)
	if err == nil {
		t.Fatal("no error")
	}
	lines := Lines(err.Error())
	if len(lines) != 2 || !strings.HasPrefix(lines[0], filepath.Join(dir, "a.txtar:1:")) || !strings.HasPrefix(lines[1], filepath.Join(dir, "b.txtar:2:")) {
		t.Errorf("got %q", lines)
	}
}
