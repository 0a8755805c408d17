package corpus

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// format is the version of the file format.
const format = "1"

const maxFileSize = 1 << 20

// The sections of a file, of which only the legal one may be repeated.
const programSection, legalSection, temptingSection, explanationSection = "program.js", "legal", "tempting", "explanation"

var (
	sections       = []string{programSection, legalSection, temptingSection, explanationSection}
	requiredFields = []string{"format", "title", "topics", "difficulty", "hosts", "rule", "link"}
)

// Read parses a puzzle's file. The error for a damaged one begins with its name and line.
func Read(file string, r io.Reader) (Puzzle, error) {
	text, err := program.ReadTrimmed(file, r, maxFileSize)
	if err != nil {
		return Puzzle{}, err
	}
	in := reader{Puzzle: Puzzle{Name: strings.TrimSuffix(filepath.Base(file), extension), File: file}, line: 1}
	archive := txtar.Parse([]byte(text))
	if err = in.header(string(archive.Comment)); err == nil {
		err = in.body(archive.Files)
	}
	if err != nil {
		return Puzzle{}, fmt.Errorf("%s:%d: %w", file, in.line, err)
	}
	return in.Puzzle, nil
}

// A reader fills in a puzzle, and after an error is at the line to blame.
type reader struct {
	Puzzle
	line int
}

func (r *reader) header(text string) error {
	var seen []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			r.comments = append(r.comments, line)
		} else if line != "" {
			key, value, _ := strings.Cut(line, ":")
			switch value = strings.TrimSpace(value); {
			case value == "":
				return fmt.Errorf("want a field and its value, as in %q, not %q", "difficulty: easy", line)
			case slices.Contains(seen, key):
				return fmt.Errorf("a second %s field", key)
			}
			if err := r.field(key, value); err != nil {
				return err
			}
			seen = append(seen, key)
		}
		r.line++
	}
	return r.require(requiredFields, seen, "the field %s is missing")
}

func (r *reader) field(key, value string) (err error) {
	switch key {
	case "format":
		if value != format {
			err = fmt.Errorf("this version of loopcheck reads format %s, not %s", format, value)
		}
	case "title":
		r.Title = value
	case "topics":
		r.Topics, err = someOf("topic", Topics, value)
	case "difficulty":
		r.Difficulty, err = oneOf(key, Difficulties, value)
	case "course":
		if r.Course, err = strconv.Atoi(value); err != nil || r.Course < 1 {
			err = fmt.Errorf("course is a place counted from 1, not %q", value)
		}
	case "hosts":
		r.Hosts, err = someOf("host", []program.Host{program.Web, program.Node}, value)
	case "rule":
		r.Rule, err = oneOf(key, oracle.Rules(), value)
	case "link":
		if r.Link = value; !strings.HasPrefix(value, "https://") {
			err = errors.New("a link begins with https://")
		}
	default:
		err = fmt.Errorf("unknown field %q", key)
	}
	return err
}

func (r *reader) body(files []txtar.File) error {
	var seen []string
	for _, file := range files {
		if _, err := oneOf("section", sections, file.Name); err != nil {
			return err
		}
		if file.Name != legalSection && slices.Contains(seen, file.Name) {
			return fmt.Errorf("a second %s section", file.Name)
		}
		if err := r.section(file.Name, string(file.Data)); err != nil {
			return err
		}
		seen = append(seen, file.Name)
		r.line += 1 + strings.Count(string(file.Data), "\n")
	}
	return r.require(sections, seen, "the section -- %s -- is missing")
}

func (r *reader) section(name, text string) (err error) {
	// Empty lines before the next heading are only layout.
	if text = strings.TrimRight(text, "\n"); text != "" {
		text += "\n"
	} else if name == programSection || name == explanationSection {
		return fmt.Errorf("the section %s is empty", name)
	}
	switch name {
	case programSection:
		r.Source = text
		r.Program, err = program.Parse(r.Name+".js", text)
		if refusal := (*program.Error)(nil); errors.As(err, &refusal) {
			r.line += int(refusal.Line)
			return errors.New(refusal.Message)
		}
	case legalSection:
		r.Legal = append(r.Legal, Lines(text))
	case temptingSection:
		r.Tempting = Lines(text)
	case explanationSection:
		r.Explanation = strings.Join(strings.Fields(text), " ")
	}
	return err
}

// require blames the last line read for what is missing.
func (r *reader) require(wanted, seen []string, complaint string) error {
	for _, name := range wanted {
		if !slices.Contains(seen, name) {
			r.line = max(1, r.line-1)
			return fmt.Errorf(complaint, name)
		}
	}
	return nil
}

// Lines splits an output into its lines. The result is never nil, so that an empty output is not taken for none.
func Lines(text string) []string {
	lines := []string{}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// oneOf returns the value if it is a known one of its kind, or else an error that lists those.
func oneOf[T ~string](kind string, known []T, value string) (T, error) {
	if !slices.Contains(known, T(value)) {
		return "", fmt.Errorf("unknown %s %q: choose from %s", kind, value, List(known))
	}
	return T(value), nil
}

func someOf[T ~string](kind string, known []T, values string) (list []T, err error) {
	for value := range strings.SplitSeq(values, ",") {
		one, err := oneOf(kind, known, strings.TrimSpace(value))
		if err != nil {
			return nil, err
		}
		list = append(list, one)
	}
	return list, nil
}
