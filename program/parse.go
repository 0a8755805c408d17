package program

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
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
	if errors.As(err, &asScript) && errors.As(moduleErr, &asModule) && asScript.before(asModule.Pos) {
		return nil, moduleErr
	}
	return nil, err
}

// The parser knows no modules, so it reads one as the body of an async function.
const moduleHead, moduleTail = "async function module() {\n", "\n}"

// importLine matches the forms of import that can be rewritten as a declaration.
var importLine = regexp.MustCompile(`(?m)^import\s+(?:\*\s+as\s+)?([\w$]+|\{[^}]*\})\s*from\s*(['"][^'"\n]*['"])`)

const importMarker = "$import$"

var importAlias = regexp.MustCompile(`\sas\s`)

func rewriteImports(source string) string {
	var text strings.Builder
	inCode, done := lineStartsInCode(source), 0
	for _, span := range importLine.FindAllStringIndex(source, -1) {
		if inCode[span[0]] {
			text.WriteString(source[done:span[0]] + rewriteImport(source[span[0]:span[1]]))
			done = span[1]
		}
	}
	return text.String() + source[done:]
}

// rewriteImport ends its declaration, or a next line that begins with ( would call it.
func rewriteImport(line string) string {
	parts := importLine.FindStringSubmatch(line)
	names := importAlias.ReplaceAllStringFunc(parts[1], func(as string) string { return strings.Replace(as, "as", ": ", 1) })
	return "const " + names + " = " + importMarker + "(" + parts[2] + ");"
}

func parseAs(name, source string, setup Setup) (p *Program, err error) {
	l := lowerer{file: name}
	if setup.Module {
		source = moduleHead + rewriteImports(source) + moduleTail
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
	p.Setup.BeforeLoad = (strings.Contains(source, "load") || strings.Contains(source, "Loaded")) && p.listensForLoad()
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
