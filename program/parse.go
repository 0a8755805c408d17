package program

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on source text.
const (
	maxSourceSize = 1 << 20
	maxNesting    = 2500
	maxParseTime  = 3 * time.Second
)

// An Error refuses a program, and says where and why.
type Error struct {
	File string
	Pos
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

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

// Parse turns source text into a tree. The text is a module if its name ends in
// .mjs, if it says so in a comment, or if only a module can hold it: one with
// top-level await or an import. Any error is an *Error.
func Parse(name, source string) (*Program, error) {
	setup, err := readSetup(name, source)
	if err != nil {
		return nil, err
	}
	setup.Module = setup.Module || strings.HasSuffix(name, ".mjs")
	p, err := parseAs(name, source, setup)
	if err == nil || setup.Module || !strings.Contains(source, "await") && !strings.Contains(source, "import") {
		return p, err
	}
	setup.Module = true
	p, moduleErr := parseAs(name, source, setup)
	if moduleErr == nil {
		return p, nil
	}
	// The reading that got further is the one the author meant.
	var asScript, asModule *Error
	if errors.As(err, &asScript) && errors.As(moduleErr, &asModule) && asModule.Line > asScript.Line {
		return nil, moduleErr
	}
	return nil, err
}

// The parser knows no modules, so it reads one as the body of an async function.
const moduleHead, moduleTail = "async function module() {\n", "\n}"

// importLine matches the forms of import that can be rewritten as a declaration.
var importLine = regexp.MustCompile(`(?m)^import\s+(?:\*\s+as\s+)?([\w$]+|\{[^}]*\})\s*from\s*(['"][^'"\n]*['"])`)

const importMarker = "$import$"

func rewriteImport(line string) string {
	parts := importLine.FindStringSubmatch(line)
	return "const " + strings.ReplaceAll(parts[1], " as ", ": ") + " = " + importMarker + "(" + parts[2] + ")"
}

func parseAs(name, source string, setup Setup) (p *Program, err error) {
	l := lowerer{file: name}
	if setup.Module {
		source = moduleHead + importLine.ReplaceAllStringFunc(source, rewriteImport) + moduleTail
		l.skippedLines = 1
	}
	l.index(source)
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			p, err = nil, r
		default: // the parser itself panics on some broken input
			p, err = nil, &Error{name, Pos{1, 1}, fmt.Sprint("syntax error: ", r)}
		}
	}()
	parsed, err := parser.ParseFile(nil, name, source, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if list := (parser.ErrorList{}); errors.As(err, &list) {
		l.syntaxError(list[0])
	}
	body := parsed.Body
	if setup.Module {
		if len(body) > 1 {
			l.fail(l.pos(body[1]), "syntax error: unexpected }")
		}
		body = body[0].(*ast.FunctionDeclaration).Function.Body.List
	}
	p = &Program{Name: name, Setup: setup}
	p.Strict, p.Body = l.functionBody(body)
	checkEarlyErrors(p)
	return p, nil
}

var unparsed = regexp.MustCompile(`\b(import|export|using)\b[\s({.*]`)

// syntaxError refuses by name the valid JavaScript that the parser does not know.
func (l *lowerer) syntaxError(e *parser.Error) {
	at := l.posAt(e.Offset)
	line, _, _ := strings.Cut(l.source[l.lineStarts[int(at.Line-1)+l.skippedLines]:], "\n")
	if word := unparsed.FindStringSubmatch(line); word != nil {
		l.refuse(at, "this use of "+word[1])
	}
	l.fail(at, "syntax error: "+e.Message)
}

const (
	directivePrefix = "// loopcheck: "
	moduleDirective = "module"
	denyDirective   = "deny geolocation"
	clickDirective  = "click "
)

func (s Setup) directives() (list []string) {
	if s.Module {
		list = append(list, moduleDirective)
	}
	if s.DenyLocation {
		list = append(list, denyDirective)
	}
	for _, selector := range s.Clicks {
		list = append(list, clickDirective+selector)
	}
	return list
}

func readSetup(name, source string) (s Setup, err error) {
	at := Pos{Column: 1}
	for line := range strings.Lines(source) {
		at.Line++
		directive, ok := strings.CutPrefix(strings.TrimSpace(line), directivePrefix)
		switch {
		case !ok:
		case directive == moduleDirective:
			s.Module = true
		case directive == denyDirective:
			s.DenyLocation = true
		case strings.HasPrefix(directive, clickDirective):
			s.Clicks = append(s.Clicks, directive[len(clickDirective):])
		default:
			return s, &Error{name, at, fmt.Sprintf("unknown directive %q: use %q, %q or %q",
				directive, moduleDirective, denyDirective, clickDirective+"SELECTOR")}
		}
	}
	return s, nil
}
