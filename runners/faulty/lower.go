package faulty

import (
	"fmt"
	"strings"

	p "github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// lower rewrites a script to run under the engine's own loop. goja's await knows only
// goja's promises, so async bodies become generators that js/async.js drives.
func lower(script runners.Script) runners.Script {
	setup, source := script.Setup, strings.TrimSuffix(script.Source, "export {};")
	if setup.Module && source != script.Source {
		source = "(async () => {" + source + "})();"
	}
	if strings.Contains(source, "async") || setup.Module {
		if tree, err := p.Parse("", source); err == nil { // or else goja reports the error
			lowering{}.Stmts(&tree.Body)
			tree.Setup = p.Setup{}
			source = lowered(tree, setup.Module).String()
		}
	}
	clicks := "[]"
	if len(setup.Clicks) > 0 {
		clicks = "['" + strings.Join(setup.Clicks, "', '") + "']"
	}
	script.Setup = p.Setup{}
	script.Source = fmt.Sprintf("$engine.run({ module: %t, denied: %t, clicks: %s }, function () {\n%s\n});",
		setup.Module, setup.DenyLocation, clicks, source)
	return script
}

// lowered makes a module the body of an async function, whose promise it returns.
func lowered(tree *p.Program, module bool) *p.Program {
	if module {
		tree.Strict, tree.Body = true, driven("async", tree.Body)
	}
	return tree
}

// A lowering rewrites the inside of one function.
type lowering struct{ inAsyncGenerator bool }

func (l lowering) Expr(place *p.Expr) {
	if f, ok := (*place).(*p.Function); ok {
		lowerFunction(f)
		return
	}
	p.Visit(*place, l)
	switch e := (*place).(type) {
	case *p.Await:
		*place = &p.Yield{Value: e.Value}
	case *p.Yield:
		switch {
		case !l.inAsyncGenerator:
		case e.Delegate:
			e.Delegate, e.Value = false, engine("delegate", e.Value)
		case e.Value == nil:
			e.Value = engine("yield")
		default:
			e.Value = engine("yield", e.Value)
		}
	default:
	}
}

func (l lowering) Stmt(place *p.Stmt) {
	if decl, ok := (*place).(*p.FuncDecl); ok {
		lowerFunction(decl.Func)
		return
	}
	p.Visit(*place, l)
	switch s := (*place).(type) {
	case *p.Return:
		if l.inAsyncGenerator && s.Value != nil {
			s.Value = &p.Yield{Delegate: true, Value: engine("result", s.Value)}
		}
	case *p.ForEach:
		if s.Await {
			*place = lowerLoop(s)
		}
	case *p.Import:
		*place = declare(p.Const, s.Target, &p.Call{Callee: &p.Ident{Name: "require"}, Args: []p.Expr{&p.String{Value: s.From}}})
	default:
	}
}

func (l lowering) Exprs(list *[]p.Expr) {
	for i := range *list {
		l.Expr(&(*list)[i])
	}
}

func (l lowering) Stmts(list *[]p.Stmt) {
	for i := range *list {
		l.Stmt(&(*list)[i])
	}
}

func (l lowering) Props(list *[]*p.Prop) {
	for _, prop := range *list {
		l.Expr(&prop.Computed)
		l.Expr(&prop.Value)
	}
}

func lowerFunction(f *p.Function) {
	p.Visit(f, lowering{inAsyncGenerator: f.Async && f.Generator})
	switch {
	case f.Async && f.Generator:
		f.Async, f.Generator, f.Body = false, false, driven("asyncGenerator", f.Body)
	case f.Async:
		f.Async, f.Body = false, driven("async", f.Body)
	}
}

func driven(driver string, body []p.Stmt) []p.Stmt {
	return []p.Stmt{&p.Return{Value: engine(driver, &p.Keyword{Word: p.This}, &p.Function{Generator: true, Body: body})}}
}

// lowerLoop writes for await as a while loop over a Loop of js/async.js.
func lowerLoop(s *p.ForEach) p.Stmt {
	loop, thrown := &p.Ident{Name: "$loop"}, &p.Ident{Name: "$thrown"}
	run := func(name string) p.Expr { return &p.Yield{Delegate: true, Value: &p.Call{Callee: member(loop, name)}} }
	bind := declare(s.Kind, s.Target, member(loop, "value"))
	if s.Kind == "" {
		bind = &p.ExprStmt{Value: &p.Assign{Target: s.Target, Value: member(loop, "value")}}
	}
	return &p.Block{Body: []p.Stmt{declare(p.Const, loop, engine("loop", s.Over)), &p.Try{
		Body:    []p.Stmt{&p.While{Test: run("step"), Body: []p.Stmt{bind, &p.Block{Body: s.Body}}}},
		Param:   thrown,
		Catch:   &p.Block{Body: []p.Stmt{&p.ExprStmt{Value: run("abort")}, &p.Throw{Value: thrown}}},
		Finally: &p.Block{Body: []p.Stmt{&p.ExprStmt{Value: run("close")}}},
	}}}
}

func declare(kind p.DeclKind, target, init p.Expr) p.Stmt {
	return &p.Decl{Kind: kind, Vars: []p.Var{{Target: target, Init: init}}}
}

func member(object p.Expr, name string) p.Expr {
	return &p.Member{Object: object, Key: p.Key{Name: name}}
}

func engine(name string, args ...p.Expr) p.Expr {
	return &p.Call{Callee: member(&p.Ident{Name: "$engine"}, name), Args: args}
}
