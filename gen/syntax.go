package gen

import "github.com/loopcheck/loopcheck/program"

// Shorthand for building trees. No node is used twice, so that a tree can be edited.

type (
	expr = program.Expr
	stmt = program.Stmt
)

func id(name string) expr  { return &program.Ident{Name: name} }
func str(text string) expr { return &program.String{Value: text} }

func num(n int) expr {
	if n < 0 {
		return unary(program.Minus, num(-n))
	}
	return &program.Number{Value: float64(n)}
}

func word(w program.Word) expr                      { return &program.Keyword{Word: w} }
func unary(op program.Op, operand expr) expr        { return &program.Unary{Op: op, Operand: operand} }
func binary(a expr, op program.Op, b expr) expr     { return &program.Binary{Op: op, Left: a, Right: b} }
func assign(target, value expr) expr                { return &program.Assign{Target: target, Value: value} }
func await(value expr) expr                         { return &program.Await{Value: value} }
func array(items ...expr) expr                      { return &program.Array{Items: items} }
func object(props ...*program.Prop) expr            { return &program.Object{Props: props} }
func call(callee expr, args ...expr) expr           { return &program.Call{Callee: callee, Args: args} }
func global(name string, args ...expr) expr         { return call(id(name), args...) }
func method(o expr, name string, args ...expr) expr { return call(dot(o, name), args...) }

func dot(o expr, names ...string) expr {
	for _, name := range names {
		o = &program.Member{Object: o, Key: program.Key{Name: name}}
	}
	return o
}

func construct(class string, args ...expr) expr {
	return &program.Call{New: true, Callee: id(class), Args: args}
}

func field(name string, value expr) *program.Prop {
	return &program.Prop{Key: program.Key{Name: name}, Value: value}
}

func member(kind program.PropKind, name string, params []string, body ...stmt) *program.Prop {
	return &program.Prop{Kind: kind, Key: program.Key{Name: name}, Value: function(params, body...)}
}

// keyedBy gives a member one of the well-known symbols as its key.
func keyedBy(symbol string, prop *program.Prop) *program.Prop {
	prop.Key = program.Key{Computed: dot(id("Symbol"), symbol)}
	return prop
}

func names(list ...string) []string { return list }

func ids(names []string) (list []expr) {
	for _, name := range names {
		list = append(list, id(name))
	}
	return list
}

func function(params []string, body ...stmt) *program.Function {
	return &program.Function{Params: ids(params), Body: body}
}

// arrow writes a lone console.log as the arrow's bare expression.
func arrow(params []string, body ...stmt) *program.Function {
	if len(body) == 1 {
		if only, ok := body[0].(*program.ExprStmt); ok && program.IsLog(only.Value) {
			body = block(give(only.Value))
		}
	}
	f := function(params, body...)
	f.Arrow = true
	return f
}

func async(f *program.Function) *program.Function {
	f.Async = true
	return f
}

func block(body ...stmt) []stmt { return body }
func do(e expr) stmt            { return &program.ExprStmt{Value: e} }
func just(e expr) []stmt        { return block(do(e)) }
func give(e expr) stmt          { return &program.Return{Value: e} }
func throw(e expr) stmt         { return &program.Throw{Value: e} }

func when(test expr, body ...stmt) stmt { return &program.If{Test: test, Then: body} }

func declare(kind program.DeclKind, name string, init expr) stmt {
	return &program.Decl{Kind: kind, Vars: []program.Var{{Target: id(name), Init: init}}}
}

func constant(name string, init expr) stmt { return declare(program.Const, name, init) }
func variable(name string, init expr) stmt { return declare(program.Let, name, init) }

func named(name string, f *program.Function) stmt {
	f.Name = name
	return &program.FuncDecl{Func: f}
}

// repeat is for (let counter = 0; counter < n; counter++).
func repeat(counter string, n int, body ...stmt) *program.For {
	return &program.For{
		Init:   variable(counter, num(0)),
		Test:   binary(id(counter), program.Less, num(n)),
		Update: &program.Unary{Op: program.Increment, Postfix: true, Operand: id(counter)},
		Body:   body,
	}
}
