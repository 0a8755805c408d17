package result

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/program"
)

const maxFileSize = 256 << 20

// ErrNewer is the error for a file that a later loopcheck wrote.
var ErrNewer = errors.New("is in a newer format: upgrade loopcheck to read it")

// A Record is a Run, or a struct that embeds one.
type Record interface{ check() error }

// Save writes a record to a file, as one line of JSON.
func Save(path string, record Record) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		return err
	}
	return output.Replace(path, data.Bytes())
}

// Load fills the record that into points to. Its error is a sentence that names the file.
func Load(path string, into Record) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	text, err := program.ReadText(path, file, maxFileSize)
	if err = cmp.Or(err, file.Close()); err != nil {
		return err
	}
	if err = json.Unmarshal([]byte(text), into); err == nil {
		err = into.check()
	}
	if err == nil {
		return nil
	}
	// A newer file may fail in any way, so its number is read by itself.
	var header struct{ Format int }
	if json.Unmarshal([]byte(text), &header) == nil && header.Format > Format {
		return fmt.Errorf("%s %w", path, ErrNewer)
	}
	return fmt.Errorf("%s is damaged: %s", path, strings.TrimPrefix(err.Error(), "json: "))
}

func (r Run) check() error {
	if r.Format < 1 || r.Format > Format || len(r.Engines) == 0 {
		return errors.New("it holds no results of loopcheck")
	}
	for _, e := range r.Engines {
		if e.Name == "" || e.Seconds < 0 || min(e.Programs, e.Conforming, e.Deviating, e.Violating, e.Undecided) < 0 {
			return errors.New("an engine has no name, or a count below zero")
		}
	}
	return nil
}
