package program

import (
	"slices"
	"unicode/utf16"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

func (l *lowerer) expr(e ast.Expression) Expr {
	if e == nil {
		return nil
	}
	l.enter(e)
	defer l.leave()
	// Asking a call or an operator for its position would walk down its whole left side.
	switch e := e.(type) {
	case *ast.BinaryExpression:
		left := l.expr(e.Left)
		return &Binary{left.Position(), Op(e.Operator.String()), left, l.expr(e.Right)}
	case *ast.CallExpression:
		callee, optional := l.link(e.Callee)
		return &Call{callee.Position(), false, optional, callee, l.exprs(e.ArgumentList)}
	case *ast.DotExpression:
		return l.member(e.Left, &e.Identifier, Key{Name: e.Identifier.Name.String()})
	case *ast.PrivateDotExpression:
		return l.member(e.Left, &e.Identifier, l.key(&e.Identifier, false))
	case *ast.BracketExpression:
		return l.member(e.Left, e.Member, Key{Computed: l.expr(e.Member)})
	}
	at := l.pos(e)
	switch e := e.(type) {
	case *ast.Identifier:
		return &Ident{at, l.name(e)}
	case *ast.NumberLiteral:
		return &Number{at, l.number(e)}
	case *ast.StringLiteral:
		if e.Sloppy {
			l.refuse(at, "an octal escape")
		}
		return &String{at, l.text(at, e.Value)}
	case *ast.BooleanLiteral:
		return &Keyword{at, Word(choose(e.Value, "true", "false"))}
	case *ast.NullLiteral:
		return &Keyword{at, Null}
	case *ast.ThisExpression:
		return &Keyword{at, This}
	case *ast.SuperExpression:
		return &Keyword{at, Super}
	case *ast.MetaProperty:
		return &Keyword{at, NewTarget}
	case *ast.TemplateLiteral:
		return l.template(at, e)
	case *ast.ArrayLiteral:
		return &Array{at, l.exprs(e.Value)}
	case *ast.ArrayPattern:
		return &Array{at, l.withRest(l.exprs(e.Elements), e.Rest)}
	case *ast.ObjectLiteral:
		return &Object{at, l.props(e.Value, false)}
	case *ast.ObjectPattern:
		pattern := &Object{at, l.props(e.Properties, true)}
		if e.Rest != nil {
			pattern.Props = append(pattern.Props, &Prop{Kind: Rest, Value: l.expr(e.Rest)})
		}
		return pattern
	case *ast.FunctionLiteral:
		return l.function(e)
	case *ast.ArrowFunctionLiteral:
		return l.arrow(at, e)
	case *ast.ClassLiteral:
		return l.class(e)
	case *ast.UnaryExpression:
		return &Unary{at, Op(e.Operator.String()), e.Postfix, l.expr(e.Operand)}
	case *ast.SequenceExpression:
		all := l.expr(e.Sequence[0])
		for _, next := range e.Sequence[1:] {
			l.enter(next)
			all = &Binary{at, Comma, all, l.expr(next)}
		}
		l.depth -= len(e.Sequence) - 1
		return all
	case *ast.AssignExpression:
		if e.ParenthesizedLeft {
			l.refuse(at, "assigning to a name in parentheses")
		}
		return &Assign{at, Op(choose(e.Operator == token.ASSIGN, "", e.Operator.String())), l.expr(e.Left), l.expr(e.Right)}
	case *ast.ConditionalExpression:
		return &Conditional{at, l.expr(e.Test), l.expr(e.Consequent), l.expr(e.Alternate)}
	case *ast.NewExpression:
		return &Call{at, true, false, l.expr(e.Callee), l.exprs(e.ArgumentList)}
	case *ast.OptionalChain:
		return &Chain{at, l.expr(e.Expression)}
	case *ast.SpreadElement:
		return &Spread{at, l.expr(e.Expression)}
	case *ast.AwaitExpression:
		return &Await{at, l.expr(e.Argument)}
	case *ast.YieldExpression:
		if e.Delegate && e.Argument == nil {
			l.fail(at, "syntax error: yield* needs a value")
		}
		return &Yield{at, e.Delegate, l.expr(e.Argument)}
	case *ast.RegExpLiteral:
		l.refuse(at, "a regular expression")
	case *ast.PrivateIdentifier:
		l.refuse(at, "testing for a private name with in")
	}
	l.fail(at, "syntax error")
	return nil
}

func (l *lowerer) exprs(list []ast.Expression) (lowered []Expr) {
	lowered = slices.Grow(lowered, len(list))
	for _, e := range list {
		lowered = append(lowered, l.expr(e))
	}
	return lowered
}

func (l *lowerer) withRest(list []Expr, rest ast.Expression) []Expr {
	if rest == nil {
		return list
	}
	return append(list, &Spread{l.pos(rest), l.expr(rest)})
}

// link lowers what stands before a call or a property, and says whether ?. follows it.
func (l *lowerer) link(e ast.Expression) (Expr, bool) {
	if optional, ok := e.(*ast.Optional); ok {
		return l.expr(optional.Expression), true
	}
	return l.expr(e), false
}

// member puts a property read at its key, so that each link of a chain has its own line.
func (l *lowerer) member(object ast.Expression, at ast.Node, key Key) Expr {
	lowered, optional := l.link(object)
	return &Member{l.pos(at), optional, lowered, key}
}

func (l *lowerer) name(id *ast.Identifier) string {
	if id == nil {
		return ""
	}
	name := id.Name.String()
	if name == "await" || name == "yield" || name == "let" {
		l.refuse(l.pos(id), name+" as a name")
	}
	return name
}

func (l *lowerer) number(e *ast.NumberLiteral) float64 {
	if e.Kind != ast.NumberLiteralPlain {
		l.refuse(l.pos(e), "a number with a leading zero")
	}
	switch value := e.Value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	}
	l.refuse(l.pos(e), "BigInt")
	return 0
}

func (l *lowerer) text(at Pos, s unistring.String) string {
	if units := s.AsUtf16(); units != nil && !slices.Equal(units[1:], utf16.Encode(utf16.Decode(units[1:]))) {
		l.refuse(at, "half of a surrogate pair")
	}
	return s.String()
}

func (l *lowerer) template(at Pos, e *ast.TemplateLiteral) Expr {
	if e.Tag != nil {
		l.refuse(at, "a tagged template")
	}
	t := &Template{Pos: at, Values: l.exprs(e.Expressions)}
	for _, part := range e.Elements {
		t.Texts = append(t.Texts, l.text(at, part.Parsed))
	}
	return t
}

func (l *lowerer) params(list *ast.ParameterList) (params []Expr) {
	for _, b := range list.List {
		params = append(params, l.withDefault(l.expr(b.Target), b.Initializer))
	}
	return l.withRest(params, list.Rest)
}

func (l *lowerer) withDefault(target Expr, value ast.Expression) Expr {
	if value == nil {
		return target
	}
	return &Assign{target.Position(), Plain, target, l.expr(value)}
}

func (l *lowerer) function(e *ast.FunctionLiteral) *Function {
	f := &Function{Pos: l.pos(e), Name: l.name(e.Name), Async: e.Async, Generator: e.Generator, Params: l.params(e.ParameterList)}
	f.Strict, f.Body = l.functionBody(e.Body.List)
	return f
}

func (l *lowerer) arrow(at Pos, e *ast.ArrowFunctionLiteral) *Function {
	f := &Function{Pos: at, Arrow: true, Async: e.Async, Params: l.params(e.ParameterList)}
	switch body := e.Body.(type) {
	case *ast.BlockStatement:
		f.Strict, f.Body = l.functionBody(body.List)
	case *ast.ExpressionBody:
		result := l.expr(body.Expression)
		f.Body = []Stmt{&Return{result.Position(), result}}
	}
	return f
}

func (l *lowerer) key(e ast.Expression, computed bool) Key {
	if computed {
		return Key{Computed: l.expr(e)}
	}
	switch e := e.(type) {
	case *ast.PrivateIdentifier:
		return Key{Name: "#" + e.Name.String(), Private: true}
	case *ast.NumberLiteral:
		return Key{Name: FormatNumber(l.number(e))}
	default:
		return Key{Name: l.expr(e).(*String).Value}
	}
}

var propKinds = map[ast.PropertyKind]PropKind{
	ast.PropertyKindValue: Field, ast.PropertyKindMethod: Method, ast.PropertyKindGet: Getter, ast.PropertyKindSet: Setter,
}

func (l *lowerer) props(list []ast.Property, inPattern bool) (props []*Prop) {
	for _, p := range list {
		switch p := p.(type) {
		case *ast.PropertyKeyed:
			props = append(props, &Prop{Kind: propKinds[p.Kind], Key: l.key(p.Key, p.Computed), Value: l.expr(p.Value)})
		case *ast.SpreadElement:
			props = append(props, &Prop{Kind: Rest, Value: l.expr(p.Expression)})
		case *ast.PropertyShort:
			name := l.name(&p.Name)
			if p.Initializer != nil && !inPattern {
				l.fail(l.pos(p), "syntax error: a default value outside a pattern")
			}
			if name == "__proto__" {
				l.refuse(l.pos(p), "a variable named __proto__")
			}
			props = append(props, &Prop{Key: Key{Name: name}, Value: l.withDefault(l.expr(&p.Name), p.Initializer)})
		}
	}
	return props
}

func (l *lowerer) class(e *ast.ClassLiteral) *Class {
	c := &Class{Pos: l.pos(e), Name: l.name(e.Name), Extends: l.expr(e.SuperClass)}
	for _, member := range e.Body {
		switch m := member.(type) {
		case *ast.FieldDefinition:
			c.Members = append(c.Members, &Prop{Field, m.Static, l.key(m.Key, m.Computed), l.expr(m.Initializer)})
		case *ast.MethodDefinition:
			c.Members = append(c.Members, &Prop{propKinds[m.Kind], m.Static, l.key(m.Key, m.Computed), l.function(m.Body)})
		case *ast.ClassStaticBlock:
			c.Members = append(c.Members, &Prop{StaticBlock, true, Key{}, &Function{Pos: l.pos(m), Body: l.stmts(m.Block.List)}})
		}
	}
	return c
}
