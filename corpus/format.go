package corpus

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// List joins topics or hosts as a file does.
func List[T ~string](values []T) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return strings.Join(words, ", ")
}

// Format returns the text of the puzzle's file.
func (p Puzzle) Format() []byte {
	header := fmt.Appendf(joinLines(p.comments), "format: %s\ntitle: %s\ntopics: %s\ndifficulty: %s\n", format, p.Title, List(p.Topics), p.Difficulty)
	if p.Course > 0 {
		header = fmt.Appendf(header, "course: %d\n", p.Course)
	}
	archive := txtar.Archive{Comment: fmt.Appendf(header, "hosts: %s\nrule: %s\nlink: %s\n", List(p.Hosts), p.Rule, p.Link)}
	add := func(name string, lines []string) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: joinLines(lines)})
	}
	add(programSection, Lines(p.Source))
	for _, legal := range p.Legal {
		add(legalSection, legal)
	}
	add(temptingSection, p.Tempting)
	add(explanationSection, p.Paragraph())
	return txtar.Format(&archive)
}

func joinLines(lines []string) []byte {
	return []byte(strings.Join(append(slices.Clip(lines), ""), "\n"))
}

// Paragraph returns the explanation in lines that fit a terminal.
func (p Puzzle) Paragraph() (lines []string) {
	const width = 78
	for word := range strings.FieldsSeq(p.Explanation) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
