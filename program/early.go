package program

import (
	"slices"
	"strings"
)

// A checker finds the syntax errors that the parser leaves to a compiler. Engines
// run no line of such a program, so the oracle must not either.
type checker struct {
	file                                           string
	strict, inParams                               bool
	canAwait, canYield, canReturn                  bool
	hasSuper, hasSuperCall, hasNewTarget, isMember bool
	privateNames                                   []string
}

var strictWords = []string{"implements", "interface", "package", "private", "protected", "public", "static"}

func checkEarlyErrors(p *Program) {
	c := checker{file: p.Name, strict: p.Strict || p.Setup.Module, canAwait: p.Setup.Module}
	c.scope(p.Body, nil, !p.Setup.Module)
	c.stmts(p.Body)
}

// require takes the problem in parts, so that they are joined only if there is one.
func (c *checker) require(ok bool, at Pos, problem ...string) {
	if !ok {
		panic(&Error{c.file, at, "syntax error: " + strings.Join(problem, " ")})
	}
}

// scope checks that body declares no name twice, nor any of the outer ones. Functions
// count as var at the top of a function or a script, and as let elsewhere.
func (c *checker) scope(body []Stmt, outer []string, top bool) {
	lexical := map[string]bool{}
	fresh := func(name string, at Pos) { c.require(!lexical[name], at, name, "is already declared") }
	declare := func(name string, at Pos, _ bool) {
		fresh(name, at)
		c.require(!slices.Contains(outer, name), at, name, "is already declared")
		lexical[name] = true
	}
	LexicalNames(body, declare)
	plainFunctions := map[string]bool{}
	for _, s := range body {
		if d, ok := s.(*FuncDecl); ok {
			plain := !c.strict && !d.Func.Async && !d.Func.Generator
			if top {
				fresh(d.Func.Name, d.Pos)
			} else if !plain || !plainFunctions[d.Func.Name] {
				declare(d.Func.Name, d.Pos, false)
			}
			plainFunctions[d.Func.Name] = plain
		}
	}
	if len(lexical) > 0 {
		VarNames(body, func(id *Ident) { fresh(id.Name, id.Pos) })
	}
}

func (c *checker) stmts(body []Stmt) {
	enter := c.enter
	for _, s := range body {
		Inspect(s, enter)
	}
}

func (c *checker) name(name string, at Pos) {
	c.require(!c.strict || !slices.Contains(strictWords, name), at, name, "is reserved in strict code")
}

func (c *checker) binding(name string, at Pos) {
	c.name(name, at)
	c.require(!c.strict || name != "eval" && name != "arguments", at, name, "cannot be bound in strict code")
}

// target checks what is assigned to or declared.
func (c *checker) target(e Expr, mayBePattern bool) {
	switch e := e.(type) {
	case nil, *Member:
	case *Ident:
		c.binding(e.Name, e.Pos)
	case *Array:
		c.require(mayBePattern, e.Pos, "invalid assignment target")
		for _, item := range e.Items {
			c.element(item)
		}
	case *Object:
		c.require(mayBePattern, e.Pos, "invalid assignment target")
		for _, prop := range e.Props {
			c.element(prop.Value)
		}
	default:
		c.require(false, e.Position(), "invalid assignment target")
	}
}

func (c *checker) element(e Expr) {
	switch e := e.(type) {
	case *Assign:
		c.require(e.Op == Plain, e.Pos, "invalid assignment target")
		c.target(e.Target, true)
	case *Spread:
		c.target(e.Value, true)
	default:
		c.target(e, true)
	}
}

func (c *checker) enter(n Syntax) bool {
	switch n := n.(type) {
	case *Ident:
		c.name(n.Name, n.Pos)
		c.require(n.Name != "arguments" || !c.isMember, n.Pos, "arguments in a class's initialiser")
	case *Keyword:
		c.require(n.Word != Super || c.hasSuper, n.Pos, "super outside a method")
		c.require(n.Word != NewTarget || c.hasNewTarget, n.Pos, "new.target outside a function")
	case *Call:
		k, ok := n.Callee.(*Keyword)
		c.require(!ok || k.Word != Super || c.hasSuperCall && !n.New, n.Pos, "super() outside a derived constructor")
	case *Member:
		c.require(!n.Private || slices.Contains(c.privateNames, n.Name), n.Pos, n.Name, "is not declared")
	case *Await:
		c.require(c.canAwait && !c.inParams, n.Pos, "await is not allowed here")
	case *Yield:
		c.require(c.canYield && !c.inParams, n.Pos, "yield is not allowed here")
	case *Assign:
		c.target(n.Target, n.Op == Plain)
	case *Unary:
		c.unary(n)
	case *Object:
		c.object(n)
		return false
	case *Function:
		c.function(n, nil)
		return false
	case *Class:
		c.class(n)
		return false
	case *FuncDecl:
		return c.enter(n.Func)
	case *ClassDecl:
		return c.enter(n.Class)
	case Stmt:
		c.stmt(n)
	}
	return true
}

func (c *checker) unary(e *Unary) {
	if e.Op == Increment || e.Op == Decrement {
		c.target(e.Operand, false)
	}
	_, isName := e.Operand.(*Ident)
	member, _ := e.Operand.(*Member)
	c.require(e.Op != Delete || (!isName || !c.strict) && (member == nil || !member.Private), e.Pos, "this cannot be deleted")
}

func (c *checker) stmt(s Stmt) {
	switch s := s.(type) {
	case *Decl:
		for _, v := range s.Vars {
			_, plain := v.Target.(*Ident)
			c.require(v.Init != nil || plain && s.Kind != Const, s.Pos, "a declaration lacks its value")
			c.target(v.Target, true)
		}
	case *Return:
		c.require(c.canReturn, s.Pos, "return outside a function")
	case *For:
		c.scope([]Stmt{s.Init, &Block{Body: s.Body}}, nil, false)
	case *ForEach:
		c.require(!s.Await || c.canAwait, s.Pos, "for await is not allowed here")
		c.target(s.Target, true)
		if s.Kind != "" {
			c.scope([]Stmt{&Decl{Kind: s.Kind, Vars: []Var{{Target: s.Target}}}, &Block{Body: s.Body}}, nil, false)
		}
	case *Switch:
		var all []Stmt
		for _, clause := range s.Cases {
			all = append(all, clause.Body...)
		}
		c.scope(all, nil, false)
	case *Try:
		if s.Param != nil {
			c.target(s.Param, true)
			c.scope(s.Catch.Body, c.distinct([]Expr{s.Param}, true), false)
		}
	default:
	}
	Bodies(s, func(body []Stmt) { c.scope(body, nil, false) })
}

// distinct returns the names that the patterns bind, and may insist that they differ.
func (c *checker) distinct(patterns []Expr, insist bool) (names []string) {
	seen := map[string]bool{}
	for _, pattern := range patterns {
		BoundNames(pattern, func(id *Ident) {
			c.require(!insist || !seen[id.Name], id.Pos, id.Name, "is already declared")
			names, seen[id.Name] = append(names, id.Name), true
		})
	}
	return names
}

// function checks f, which is the value of method if that is not nil.
// It changes its own copy of c, as class does.
func (c checker) function(f *Function, method *Prop) {
	c.require(!f.Strict || f.SimpleParams(), f.Pos, "'use strict' after parameters that are not plain names")
	c.strict = c.strict || f.Strict
	c.canAwait, c.canYield, c.canReturn = f.Async, f.Generator, true
	if !f.Arrow {
		c.hasNewTarget, c.hasSuper = true, method != nil
		c.hasSuperCall = c.hasSuperCall && method != nil && method.IsConstructor()
		c.isMember = method != nil && method.Kind == StaticBlock
		c.canReturn = !c.isMember
	}
	if f.Name != "" {
		c.binding(f.Name, f.Pos)
	}
	c.scope(f.Body, c.distinct(f.Params, c.strict || f.Arrow || method != nil || !f.SimpleParams()), true)
	c.inParams = true
	for _, param := range f.Params {
		c.element(param)
		Inspect(param, c.enter)
	}
	c.inParams = false
	c.stmts(f.Body)
}

func (c *checker) object(o *Object) {
	prototypes := 0
	for _, prop := range o.Props {
		Inspect(prop.Computed, c.enter)
		c.require(!prop.Private, o.Pos, "a private name outside a class")
		if prop.SetsPrototype() {
			prototypes++
			c.require(prototypes == 1, o.Pos, "__proto__ is given twice")
		}
		if prop.Kind == Field || prop.Kind == Rest {
			Inspect(prop.Value, c.enter)
		} else {
			method := *c
			method.hasSuperCall = false
			method.function(prop.Value.(*Function), prop)
		}
	}
}

func (c checker) class(class *Class) {
	c.strict = true
	c.binding(class.Name, class.Pos)
	Inspect(class.Extends, c.enter)
	c.privateNames = slices.Clone(c.privateNames)
	declared := map[string][]*Prop{}
	for _, m := range class.Members {
		if m.Private || m.IsConstructor() {
			for _, earlier := range declared[m.Name] {
				pair := earlier.Kind == Getter && m.Kind == Setter || earlier.Kind == Setter && m.Kind == Getter
				c.require(pair && earlier.Static == m.Static, class.Pos, m.Name, "is already declared")
			}
			declared[m.Name], c.privateNames = append(declared[m.Name], m), append(c.privateNames, m.Name)
		}
	}
	for _, m := range class.Members {
		Inspect(m.Computed, c.enter)
		if m.Kind == Field {
			field := checker{file: c.file, strict: true, hasSuper: true, hasNewTarget: true, isMember: true, privateNames: c.privateNames}
			Inspect(m.Value, field.enter)
		} else {
			method := c
			method.hasSuperCall = class.Extends != nil
			method.function(m.Value.(*Function), m)
		}
	}
}
