package result

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestWriteFileKeepsALinkAndPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("shared", nil, 0o600), os.Symlink("shared", "link"), WriteFile("link", []byte("new"))); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile("shared")
	if err != nil || string(text) != "new" {
		t.Fatalf("got %q, %v", text, err)
	}
	if info, err := os.Stat("shared"); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestWriteFileReplacesOnlyAFile(t *testing.T) {
	if err := WriteFile(t.TempDir(), nil); err == nil || !strings.Contains(err.Error(), "not an ordinary file") {
		t.Errorf("got %v", err)
	}
}
