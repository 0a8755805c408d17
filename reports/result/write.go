package result

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// WriteFile replaces a file in one step, so that a failure leaves the old one whole. It
// follows a link, and keeps the old file's permissions.
func WriteFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o644)
	if old, err := os.Stat(path); err == nil {
		if mode = old.Mode(); !mode.IsRegular() {
			return fmt.Errorf("cannot write %s: it is not an ordinary file", path)
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return cannotWrite(path, err)
	}
	_, err = temporary.Write(data)
	if err = cmp.Or(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return cannotWrite(path, err)
	}
	return nil
}

// MakeFolder makes a folder if there is none, and tests that it takes a file.
func MakeFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return cannotWrite(dir, err)
	}
	probe, err := os.CreateTemp(dir, ".probe")
	if err == nil {
		_, err = probe.WriteString("\n")
		err = cmp.Or(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return cannotWrite(dir, err)
	}
	return nil
}

// cannotWrite leaves out the name of a temporary file, which means nothing to the user.
func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
