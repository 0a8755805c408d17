// Package output writes the files that users ask for. It replaces each in one step, and
// tells beforehand whether a file can be written, and whether it is loopcheck's to replace.
package output

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// writing is held for reading for as long as a temporary file exists.
var writing sync.RWMutex

// Stop waits for the files that are being written, and blocks all later writing. The
// process can then exit without leaving a temporary file.
func Stop() { writing.Lock() }

// Replace writes a file in one step, so that a failure leaves the old one whole. It
// follows a link, and keeps the old file's permissions.
func Replace(path string, data []byte) error {
	target, old, err := resolve(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	err = withTemporary(filepath.Dir(target), data, func(temporary string) error {
		if old != nil {
			if err := os.Chmod(temporary, old.Mode()); err != nil {
				return err
			}
		}
		return os.Rename(temporary, target)
	})
	return cannotWrite(path, err)
}

// CheckFile returns the error that Replace would, and changes nothing.
func CheckFile(path string) error {
	target, _, err := resolve(path)
	if err == nil {
		err = probe(filepath.Dir(target))
	}
	return cannotWrite(path, err)
}

// MakeFolder makes a folder if there is none, and tests that it takes a file.
func MakeFolder(dir string) error {
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		err = probe(dir)
	}
	return cannotWrite(dir, err)
}

// CheckFolder returns the error that MakeFolder would, and changes nothing.
func CheckFolder(dir string) error {
	nearest := dir
	for isMissing(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	return cannotWrite(dir, probe(nearest))
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// resolve follows links to the file that would be replaced. Old is nil if there is none yet.
func resolve(path string) (target string, old fs.FileInfo, err error) {
	if isMissing(path) {
		return path, nil, nil
	}
	old, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil, errors.New("it is a link to nothing")
	case err != nil:
		return "", nil, err
	case !old.Mode().IsRegular():
		return "", nil, errors.New("it is not an ordinary file")
	case old.Mode()&0o222 == 0:
		return "", nil, errors.New("it is read-only")
	}
	target, err = filepath.EvalSymlinks(path)
	return target, old, err
}

// probe writes a byte, since a full disk may still take an empty file.
func probe(dir string) error { return withTemporary(dir, []byte("\n"), os.Remove) }

// withTemporary stores data in a hidden file, which finish must rename or remove.
func withTemporary(dir string, data []byte, finish func(path string) error) error {
	writing.RLock()
	defer writing.RUnlock()
	// Unlike os.CreateTemp, this leaves the permissions to the umask.
	file, err := os.OpenFile(filepath.Join(dir, ".loopcheck-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = cmp.Or(err, file.Sync(), file.Close())
	if err == nil {
		err = finish(file.Name())
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error says more
	}
	return err
}

// cannotWrite leaves out the name of a temporary file, which means nothing to the user.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
