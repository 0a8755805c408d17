package shrink

import (
	"math"

	"github.com/loopcheck/loopcheck/program"
)

func (e *editor) simplifyStmt(place *program.Stmt) {
	effect := func(value program.Expr) {
		if value != nil {
			offer(e, place, program.Stmt(&program.ExprStmt{Value: value}))
		}
	}
	switch s := (*place).(type) {
	case *program.Decl:
		effect(s.Vars[0].Init)
	case *program.Return:
		effect(s.Value)
		offer(e, &s.Value, nil)
	case *program.Throw:
		offer(e, place, program.Stmt(&program.Return{}))
	case *program.ForEach:
		effect(s.Over)
		offer(e, &s.Await, false)
		e.simplifyIterable(&s.Over)
	case *program.FuncDecl:
		e.simplifyFunction(s.Func)
	case *program.Try:
		if s.Catch != nil && s.Finally != nil {
			offer(e, place, program.Stmt(&program.Try{Body: s.Body, Finally: s.Finally}))
			offer(e, place, program.Stmt(&program.Try{Body: s.Body, Param: s.Param, Catch: s.Catch}))
		}
	default:
	}
}

// simplerNames maps a function to a plainer one that takes the same arguments.
var simplerNames = map[string]string{
	"setInterval": "setTimeout", "clearInterval": "clearTimeout", "clearTimeout": "clearInterval",
	"setImmediate": "setTimeout", "requestAnimationFrame": "setTimeout",
	"catch": "then", "finally": "then", "allSettled": "all", "return": "next", "throw": "next",
}

func promiseCall(name string, args ...program.Expr) program.Expr {
	return methodCall(&program.Ident{Name: "Promise"}, name, args...)
}

func methodCall(o program.Expr, name string, args ...program.Expr) program.Expr {
	return &program.Call{Callee: &program.Member{Object: o, Key: program.Key{Name: name}}, Args: args}
}

func (e *editor) simplify(place *program.Expr) {
	try := func(options ...program.Expr) {
		for _, option := range options {
			offer(e, place, option)
		}
	}
	zero := &program.Number{}
	switch x := (*place).(type) {
	case *program.Number:
		for _, n := range []float64{0, 1, math.Floor(x.Value / 2), math.Floor(x.Value * 0.9), math.Ceil(x.Value - 1)} {
			try(&program.Number{Value: max(n, 0)})
		}
	case *program.String:
	case *program.Ident:
		if simpler := simplerNames[x.Name]; simpler != "" {
			try(&program.Ident{Name: simpler})
		} else if x.Name[0] >= 'A' && x.Name[0] <= 'Z' {
			try(&program.Ident{Name: "Promise"})
		} else if !simpleGlobals[x.Name] {
			try(zero, promiseCall("resolve"))
		}
	case *program.Member:
		if simpler := simplerNames[x.Name]; simpler != "" {
			offer(e, &x.Name, simpler)
		}
	case *program.Function:
		e.simplifyFunction(x)
	case *program.Yield:
		try(zero)
		offer(e, &x.Value, nil)
		if offer(e, &x.Delegate, false); x.Delegate {
			e.simplifyIterable(&x.Value)
		}
	case *program.Call, *program.Object:
		if caught := asCatch(x); caught != nil {
			try(caught)
		}
		try(zero, promiseCall("resolve"), promiseCall("reject"),
			methodCall(promiseCall("resolve"), "then"), methodCall(methodCall(promiseCall("resolve"), "then"), "then"))
	default:
		try(zero)
	}
}

// asCatch returns a then() of two handlers as a catch() of the second, or else nil.
func asCatch(x program.Expr) program.Expr {
	call, ok := x.(*program.Call)
	if !ok || len(call.Args) != 2 {
		return nil
	}
	method, ok := call.Callee.(*program.Member)
	if !ok || method.Name != "then" {
		return nil
	}
	return methodCall(method.Object, "catch", call.Args[1])
}

func (e *editor) simplifyIterable(place *program.Expr) {
	for _, items := range [][]program.Expr{nil, {&program.Number{}}, {promiseCall("reject")}} {
		offer(e, place, program.Expr(&program.Array{Items: items}))
	}
}

func (e *editor) simplifyFunction(f *program.Function) {
	offer(e, &f.Async, false)
	if len(f.Body) == 1 && f.Arrow {
		if only, ok := f.Body[0].(*program.ExprStmt); ok {
			offer(e, &f.Body[0], program.Stmt(&program.Return{Value: only.Value}))
		}
	}
	if f.Name == "" && !f.Generator {
		offer(e, &f.Arrow, true)
	}
}
