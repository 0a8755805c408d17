package output

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Kind recognises the files that loopcheck writes for one purpose, in any release: they
// begin with Prefix, and hold Mark. The zero Kind recognises none.
type Kind struct{ Prefix, Mark string }

// Explanation is the page that steps through a program.
var Explanation = Kind{"<!doctype html>", `<script id="steps" type="application/json">{"title":`}

// markWithin is how far into a file its mark may be.
const markWithin = 32 << 20

// Matches reports whether the file at path can be read, and is of this kind.
func (k Kind) Matches(path string) bool {
	info, err := os.Stat(path)
	if k == (Kind{}) || err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	start, err := io.ReadAll(io.LimitReader(file, markWithin))
	return cmp.Or(err, file.Close()) == nil && bytes.HasPrefix(start, []byte(k.Prefix)) && bytes.Contains(start, []byte(k.Mark))
}

// Check is CheckFile, but also refuses to replace a file of another kind. An empty file,
// as mktemp makes, has nothing to lose.
func (k Kind) Check(path string) error {
	if err := CheckFile(path); err != nil {
		return err
	}
	old, err := os.Stat(path)
	if err == nil && old.Size() > 0 && !k.Matches(path) {
		return Foreign(path)
	}
	return nil
}

// Foreign returns the error for a file that is not loopcheck's to replace.
func Foreign(path string) error {
	return fmt.Errorf("will not replace %s, which loopcheck did not write for this purpose: move it away, or write somewhere else", path)
}

// CheckKinds is CheckFolder, and Check for each of the named files that is there already.
func CheckKinds(dir string, kinds map[string]Kind) error {
	if err := CheckFolder(dir); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		path := filepath.Join(dir, name)
		if isMissing(path) {
			continue
		}
		if err := kinds[name].Check(path); err != nil {
			return err
		}
	}
	return nil
}

// CheckNotInput returns an error if path is one of a command's inputs, under any name.
func CheckNotInput(path string, inputs ...string) error {
	out, err := os.Stat(path)
	if err != nil {
		return nil // what is not there is no input
	}
	for _, input := range inputs {
		in, err := os.Stat(input)
		if err == nil && os.SameFile(in, out) {
			return fmt.Errorf("will not replace %s, which is an input of this command: write somewhere else", path)
		}
	}
	return nil
}
