package program

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a user's file.
const (
	maxSourceSize = 1 << 20
	maxParseTime  = 3 * time.Second
)

// ReadText reads a file as people save it: UTF-8, or UTF-16 after a byte-order
// mark, with any kind of line end. It refuses more than limit bytes.
func ReadText(name string, r io.Reader, limit int) (string, error) {
	decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, int64(limit)+1))
	if err != nil {
		return "", err
	}
	if len(text) > limit {
		return "", fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

var trailingSpace = regexp.MustCompile(`(?m)[ \t]+$`)

// ReadTrimmed is ReadText for a hand-edited format, where spaces at the end of a line mean nothing.
func ReadTrimmed(name string, r io.Reader, limit int) (string, error) {
	text, err := ReadText(name, r, limit)
	return trailingSpace.ReplaceAllString(text, ""), err
}

// Read parses a user's file. It also returns the source as engines should get it.
func Read(name string, r io.Reader) (p *Program, source string, err error) {
	if source, err = ReadText(name, r, maxSourceSize); err != nil {
		return nil, "", err
	}
	if strings.HasPrefix(source, "#!") {
		source = "//" + source[2:]
	}
	type outcome struct {
		p   *Program
		err error
	}
	// The parser reads arrow parameters twice, so nesting them takes exponential time.
	done := make(chan outcome, 1)
	go func() {
		p, err := Parse(name, source)
		done <- outcome{p, err}
	}()
	select {
	case parsed := <-done:
		return parsed.p, source, parsed.err
	case <-time.After(maxParseTime):
		return nil, "", fmt.Errorf("%s: nested too deeply to parse within the limit of %v", name, maxParseTime)
	}
}
