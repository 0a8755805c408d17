package program

import "strings"

// lineStartsInCode returns the offsets of the lines that begin outside any comment, string
// or template. Directives and imports are found by line, before the parser runs. Regular
// expressions are not told apart, since a program that has one is refused.
func lineStartsInCode(source string) map[int]bool {
	starts := map[int]bool{0: true}
	// open has a ` for each template that the scan is in, and a { for each brace.
	var open []byte
	for i := 0; i < len(source); i++ {
		rest, inText := source[i:], len(open) > 0 && open[len(open)-1] == '`'
		switch c := source[i]; {
		case c == '\\':
			i++
		case inText && c == '`', !inText && c == '}':
			open = open[:max(0, len(open)-1)]
		case inText && strings.HasPrefix(rest, "${"):
			open = append(open, '{')
			i++
		case inText:
		case c == '`' || c == '{':
			open = append(open, c)
		case c == '\n':
			starts[i+1] = true
		case c == '\'' || c == '"':
			i += stringLength(rest) - 1
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment) - 1
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest[2:], "*/")
			i += len(comment) + len("/**/") - 1
		}
	}
	return starts
}

// stringLength returns the length of the string literal that text begins with.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}
