package output

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q", err, text)
	}
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	got, err := filepath.Glob("*")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q: %v", got, want, err)
	}
}

func TestReplaceKeepsALinkAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("shared", nil, 0o600), os.Symlink("shared", "link"), Replace("link", []byte("new")))
	text, err := os.ReadFile("shared")
	if err != nil || string(text) != "new" {
		t.Fatalf("got %q, %v", text, err)
	}
	info, err := os.Stat("shared")
	if err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
	wantFiles(t, "link", "shared")
}

func TestReplaceLeavesAReaderTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Replace("file", []byte("old")), os.Link("file", "reader"), Replace("file", []byte("new")))
	text, err := os.ReadFile("reader")
	if err != nil || string(text) != "old" {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestCheckFileForetellsReplace(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o777), os.WriteFile("locked", nil, 0o444), os.Symlink("nothing", "link"))
	for path, cause := range map[string]string{
		"folder": "it is not an ordinary file", "locked": "it is read-only", "link": "it is a link to nothing",
		"missing/file": "", "locked/file": "",
	} {
		wantError(t, CheckFile(path), "cannot write "+path+": "+cause)
		wantError(t, Replace(path, nil), "cannot write "+path+": "+cause)
	}
	must(t, CheckFile("new"))
	wantFiles(t, "folder", "link", "locked")
}

func TestCheckFolderForetellsMakeFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", nil, 0o666), os.Symlink("nothing", "link"), CheckFolder("new/er"))
	for _, dir := range []string{"file", "file/a/b", "link"} {
		wantError(t, CheckFolder(dir), "cannot write "+dir+": ")
		wantError(t, MakeFolder(dir), "cannot write "+dir+": ")
	}
	wantFiles(t, "file", "link")
}

func TestAKindReplacesOnlyItsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	kinds := map[string]Kind{"file": {"begin", "mark"}}
	must(t, CheckKinds(".", kinds), CheckKinds("new", kinds))
	for text, replaced := range map[string]bool{"": true, "begin, mark, end": true, "begin, end": false, "quote: begin, mark": false} {
		must(t, Replace("file", []byte(text)))
		err := CheckKinds(".", kinds)
		if (err == nil) != replaced {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAnInputIsKnownUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Replace("in", nil), Replace("other", nil), os.Symlink("in", "soft"), os.Link("in", "hard"))
	for _, path := range []string{"./in", "soft", "hard"} {
		wantError(t, CheckNotInput(path, "", "in"), "is an input")
	}
	must(t, CheckNotInput("other", "in"), CheckNotInput("new", "in"))
}
