package program

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// A lowerer turns goja's syntax tree into ours. It refuses by panicking with an *Error.
type lowerer struct {
	file, source string
	lineStarts   []int
	skippedLines int // those of moduleHead
	ascii        bool
	depth        int
}

func (l *lowerer) index(source string) {
	l.source, l.ascii = source, true
	l.lineStarts = make([]int, 1, 1+strings.Count(source, "\n"))
	for i := range len(source) {
		if source[i] == '\n' {
			l.lineStarts = append(l.lineStarts, i+1)
		}
		l.ascii = l.ascii && source[i] < utf8.RuneSelf
	}
}

func (l *lowerer) pos(n ast.Node) Pos { return l.posAt(int(n.Idx0()) - 1) }

func (l *lowerer) posAt(offset int) Pos {
	offset = min(max(offset, l.lineStarts[l.skippedLines]), len(l.source))
	line, _ := slices.BinarySearch(l.lineStarts, offset+1)
	column := offset - l.lineStarts[line-1]
	const longLine = 1000 // counting characters on a minified line would take quadratic time
	if !l.ascii && column < longLine {
		column = utf8.RuneCountInString(l.source[offset-column : offset])
	}
	return Pos{int32(line - l.skippedLines), int32(column + 1)}
}

func (l *lowerer) fail(at Pos, message string) { panic(&Error{l.file, at, message}) }

func (l *lowerer) refuse(at Pos, what string) { l.fail(at, NotModelled(what)) }

// NotModelled words the refusal of something outside the subset.
func NotModelled(what string) string { return what + " is not modelled" }

// maxNesting bounds the depth of a tree, and so of every walk over one.
const maxNesting = 2500

func (l *lowerer) enter(n ast.Node) {
	if l.depth++; l.depth > maxNesting {
		l.fail(l.pos(n), fmt.Sprintf("nested deeper than the limit of %d", maxNesting))
	}
}

func (l *lowerer) leave() { l.depth-- }

// functionBody lowers statements that may begin with directives.
func (l *lowerer) functionBody(list []ast.Statement) (strict bool, body []Stmt) {
	for ; len(list) > 0; list = list[1:] {
		s, ok := list[0].(*ast.ExpressionStatement)
		if !ok {
			break
		}
		directive, ok := s.Expression.(*ast.StringLiteral)
		if !ok || l.inParentheses(directive) {
			break
		}
		strict = strict || directive.Literal[1:len(directive.Literal)-1] == "use strict"
		l.expr(directive)
	}
	return strict, l.stmts(list)
}

// closingParenthesis matches one that comes next, comments aside.
var closingParenthesis = regexp.MustCompile(`^(\s|//.*\n|/\*([^*]|\*+[^*/])*\*+/)*\)`)

// inParentheses asks the text, since the parser's tree leaves them out.
func (l *lowerer) inParentheses(s *ast.StringLiteral) bool {
	return closingParenthesis.MatchString(l.source[int(s.Idx0())-1+len(s.Literal):])
}

func (l *lowerer) stmts(list []ast.Statement) (body []Stmt) {
	body = slices.Grow(body, len(list))
	for _, s := range list {
		if lowered := l.stmt(s); lowered != nil {
			body = append(body, lowered)
		}
	}
	return body
}

// body lowers the body of a loop, a label or an if.
func (l *lowerer) body(s ast.Statement) []Stmt {
	switch s := s.(type) {
	case nil:
		return nil
	case *ast.BlockStatement:
		return l.stmts(s.List)
	case *ast.FunctionDeclaration, *ast.ClassDeclaration, *ast.LexicalDeclaration:
		l.refuse(l.pos(s), "a declaration as a whole body")
	}
	return l.stmts([]ast.Statement{s})
}

func (l *lowerer) block(b *ast.BlockStatement) *Block {
	if b == nil {
		return nil
	}
	return &Block{l.pos(b), l.stmts(b.List)}
}

func (l *lowerer) stmt(s ast.Statement) Stmt {
	l.enter(s)
	defer l.leave()
	at := l.pos(s)
	switch s := s.(type) {
	case *ast.EmptyStatement, *ast.DebuggerStatement:
		return nil
	case *ast.ExpressionStatement:
		return &ExprStmt{at, l.expr(s.Expression)}
	case *ast.VariableStatement:
		return l.decl(at, VarDecl, s.List)
	case *ast.LexicalDeclaration:
		return l.decl(at, DeclKind(s.Token.String()), s.List)
	case *ast.FunctionDeclaration:
		return &FuncDecl{at, l.function(s.Function)}
	case *ast.ClassDeclaration:
		return &ClassDecl{at, l.class(s.Class)}
	case *ast.BlockStatement:
		return l.block(s)
	case *ast.IfStatement:
		return &If{l.pos(s.Test), l.expr(s.Test), l.body(s.Consequent), l.body(s.Alternate)}
	case *ast.ForStatement:
		return &For{at, l.loopInit(at, s.Initializer), l.expr(s.Test), l.expr(s.Update), l.body(s.Body)}
	case *ast.ForInStatement:
		return l.forEach(&ForEach{Pos: at, In: true}, s.Into, s.Source, s.Body)
	case *ast.ForOfStatement:
		return l.forEach(&ForEach{Pos: at, Await: s.Await}, s.Into, s.Source, s.Body)
	case *ast.WhileStatement:
		return &While{l.pos(s.Test), false, l.expr(s.Test), l.body(s.Body)}
	case *ast.DoWhileStatement:
		return &While{l.pos(s.Test), true, l.expr(s.Test), l.body(s.Body)}
	case *ast.SwitchStatement:
		lowered := &Switch{Pos: l.pos(s.Discriminant), Value: l.expr(s.Discriminant)}
		for _, c := range s.Body {
			lowered.Cases = append(lowered.Cases, Case{l.expr(c.Test), l.stmts(c.Consequent)})
		}
		return lowered
	case *ast.TryStatement:
		lowered := &Try{Pos: at, Body: l.stmts(s.Body.List), Finally: l.block(s.Finally)}
		if s.Catch != nil {
			lowered.Param, lowered.Catch = l.expr(s.Catch.Parameter), l.block(s.Catch.Body)
		}
		return lowered
	case *ast.LabelledStatement:
		return l.labeled(s)
	case *ast.BranchStatement:
		return &Branch{at, s.Token == token.CONTINUE, l.name(s.Label)}
	case *ast.ReturnStatement:
		return &Return{at, l.expr(s.Argument)}
	case *ast.ThrowStatement:
		return &Throw{at, l.expr(s.Argument)}
	case *ast.WithStatement:
		l.refuse(l.pos(s.Object), "the with statement")
	}
	l.fail(at, "syntax error")
	return nil
}

func (l *lowerer) labeled(s *ast.LabelledStatement) Stmt {
	lowered := &Labeled{Pos: l.pos(s), Label: l.name(s.Label)}
	body := l.body(s.Statement)
	if _, braces := s.Statement.(*ast.BlockStatement); braces || len(body) == 0 {
		lowered.Body = &Block{lowered.Pos, body}
	} else {
		lowered.Body = body[0]
	}
	return lowered
}

func (l *lowerer) decl(at Pos, kind DeclKind, list []*ast.Binding) Stmt {
	d := &Decl{Pos: at, Kind: kind}
	for _, b := range list {
		d.Vars = append(d.Vars, Var{l.expr(b.Target), l.expr(b.Initializer)})
	}
	if call, ok := d.Vars[0].Init.(*Call); ok && l.skippedLines > 0 && len(call.Args) == 1 {
		if from, ok := call.Args[0].(*String); ok && isName(call.Callee, importMarker) {
			if l.depth > 1 {
				l.fail(at, "syntax error: import outside the top level")
			}
			return &Import{at, d.Vars[0].Target, from.Value}
		}
	}
	return d
}

func (l *lowerer) loopInit(at Pos, init ast.ForLoopInitializer) Stmt {
	switch init := init.(type) {
	case *ast.ForLoopInitializerExpression:
		return &ExprStmt{at, l.expr(init.Expression)}
	case *ast.ForLoopInitializerVarDeclList:
		return l.decl(at, VarDecl, init.List)
	case *ast.ForLoopInitializerLexicalDecl:
		return l.stmt(&init.LexicalDeclaration)
	}
	return nil
}

func (l *lowerer) forEach(loop *ForEach, into ast.ForInto, over ast.Expression, body ast.Statement) Stmt {
	switch into := into.(type) {
	case *ast.ForIntoVar:
		if into.Binding.Initializer != nil {
			l.refuse(loop.Pos, "an initial value in the head of this loop")
		}
		loop.Kind, loop.Target = VarDecl, l.expr(into.Binding.Target)
	case *ast.ForDeclaration:
		loop.Kind, loop.Target = Let, l.expr(into.Target)
		if into.IsConst {
			loop.Kind = Const
		}
	case *ast.ForIntoExpression:
		loop.Target = l.expr(into.Expression)
	}
	loop.Over, loop.Body = l.expr(over), l.body(body)
	return loop
}
