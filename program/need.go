package program

import (
	"maps"
	"slices"
	"strings"
)

// A Need is something smaller than a feature that a program relies on, and that an
// engine may lack: a global such as "window", a method such as
// "Promise.prototype.finally", or a piece of syntax such as "optional chaining".
type Need string

// The syntax that is newer than ES2015, and is no feature of its own.
const (
	exponentiation   Need = "exponentiation"
	objectSpread     Need = "object rest and spread"
	bareCatch        Need = "optional catch binding"
	optionalChaining Need = "optional chaining"
	coalescing       Need = "nullish coalescing"
	logicalAssigning Need = "logical assignment"
	classFields      Need = "class fields"
	privateFields    Need = "private fields"
	privateMethods   Need = "private methods"
	staticBlocks     Need = "static blocks"
)

var syntaxSamples = map[Need]string{
	exponentiation:   "(x) => x ** 2",
	objectSpread:     "({ ...rest }) => ({ ...rest })",
	bareCatch:        "() => { try {} catch {} }",
	optionalChaining: "(x) => x?.y",
	coalescing:       "(x) => x ?? 0",
	logicalAssigning: "(x) => x ||= 0",
	classFields:      "class { x = 0; static y = 0; }",
	privateFields:    "class { #x = 0; }",
	privateMethods:   "class { #x() {} }",
	staticBlocks:     "class { static {} }",
}

// Sample returns an expression that is written with the need, if that is syntax.
func (n Need) Sample() (expression string, isSyntax bool) {
	expression, isSyntax = syntaxSamples[n]
	return expression, isSyntax
}

// Test returns an expression that is true where the need is met. Elsewhere it is
// false, throws or does not parse.
func (n Need) Test() string {
	sample, isSyntax := n.Sample()
	if isSyntax {
		return "(" + sample + ")"
	}
	return "typeof " + string(n) + " !== 'undefined'"
}

// MayBeIn reports whether a program with this text can have the need. It is far quicker than Needs.
func (n Need) MayBeIn(source string) bool {
	_, isSyntax := n.Sample()
	lastName := string(n[strings.LastIndex(string(n), ".")+1:])
	return isSyntax || strings.Contains(source, lastName)
}

// literalClasses are those whose instances a program can have without naming them.
var literalClasses = []string{"Promise", "Array", "String"}

// Needs returns what p's text relies on, in order. The text does not tell the class of
// an object, so a call of its method is listed for each class that it may have, and many
// of those exist nowhere. Optional are the needs that p tests for, or defines itself.
func (p *Program) Needs() (required, optional []Need) {
	r := reliance{free: freeNames(p.Inspect), reliedOn: p.Globals(), globals: map[string]bool{}, tested: map[string]bool{},
		methods: map[string]bool{}, needs: map[Need]bool{}}
	p.Inspect(r.noteTests)
	p.Inspect(r.noteUses)
	for method := range r.methods {
		r.add(Need("Promise."+method), method) // of a subclass or an alias
		for _, class := range literalClasses {
			r.add(Need(class+".prototype."+method), method)
		}
		for class := range r.globals {
			if class[0] >= 'A' && class[0] <= 'Z' {
				r.add(Need(class+".prototype."+method), class, method)
			}
		}
	}
	for _, need := range slices.Sorted(maps.Keys(r.needs)) {
		if r.needs[need] {
			required = append(required, need)
		} else {
			optional = append(optional, need)
		}
	}
	return required, optional
}

type reliance struct {
	free, globals map[string]bool
	reliedOn      []string
	// tested holds the variables and properties that the program asks after, or writes.
	tested map[string]bool
	// methods are called on objects that are not globals.
	methods map[string]bool
	// needs says of each whether it is required.
	needs map[Need]bool
}

func (r *reliance) add(need Need, words ...string) {
	r.needs[need] = !slices.ContainsFunc(words, func(word string) bool { return r.tested[word] })
}

func (r *reliance) noteTests(n Syntax) bool {
	switch n := n.(type) {
	case *Unary:
		if n.Op == TypeOf || n.Op == Not {
			r.test(n.Operand)
		}
	case *Assign:
		r.test(n.Target)
	case *If:
		r.test(n.Test)
	case *Conditional:
		r.test(n.Test)
	case *Binary:
		if n.Op == And || n.Op == Or || n.Op == Coalesce || n.Op == In {
			r.test(n.Left)
		}
	case *Call:
		if n.Optional {
			r.test(n.Callee)
		}
	}
	return true
}

func (r *reliance) test(e Expr) {
	switch e := e.(type) {
	case *Ident:
		r.tested[e.Name] = true
	case *Member:
		r.tested[e.Name] = true
	case *String:
		r.tested[e.Value] = true
	default:
	}
}

func (r *reliance) noteUses(n Syntax) bool {
	switch n := n.(type) {
	case *Ident:
		r.noteGlobal(n)
	case *Member:
		r.noteMember(n)
	case *Call:
		r.noteMethod(n.Callee)
	case *Chain:
		r.add(optionalChaining)
	case *Binary:
		r.noteOperator(n.Op)
	case *Assign:
		r.noteOperator(n.Op)
		if n.Op == And || n.Op == Or || n.Op == Coalesce {
			r.add(logicalAssigning)
		}
	case *Try:
		if n.Catch != nil && n.Param == nil {
			r.add(bareCatch)
		}
	case *Object:
		if slices.ContainsFunc(n.Props, func(prop *Prop) bool { return prop.Kind == Rest }) {
			r.add(objectSpread)
		}
	case *Class:
		r.noteClass(n)
	case *ClassDecl:
		r.noteClass(n.Class)
	}
	return true
}

// global returns the name of the global that e is, or nothing.
func (r *reliance) global(e Expr) string {
	id, ok := e.(*Ident)
	if !ok || !r.free[id.Name] || id.Name == "undefined" || id.Name == "arguments" {
		return ""
	}
	return id.Name
}

func (r *reliance) noteGlobal(id *Ident) {
	if r.global(id) != "" {
		r.globals[id.Name] = true
		r.needs[Need(id.Name)] = slices.Contains(r.reliedOn, id.Name)
	}
}

func (r *reliance) noteMember(m *Member) {
	owner := r.global(m.Object)
	if owner != "" && m.Computed == nil && !m.Private && m.Name != "prototype" {
		r.add(Need(owner+"."+m.Name), owner, m.Name)
	}
}

func (r *reliance) noteMethod(callee Expr) {
	m, ok := callee.(*Member)
	if ok && m.Computed == nil && !m.Private && r.global(m.Object) == "" {
		r.methods[m.Name] = true
	}
}

func (r *reliance) noteOperator(op Op) {
	if op == Power {
		r.add(exponentiation)
	}
	if op == Coalesce {
		r.add(coalescing)
	}
}

func (r *reliance) noteClass(class *Class) {
	for _, member := range class.Members {
		switch {
		case member.Kind == StaticBlock:
			r.add(staticBlocks)
		case member.Kind == Field && member.Private:
			r.add(privateFields)
		case member.Kind == Field:
			r.add(classFields)
		case member.Private:
			r.add(privateMethods)
		}
	}
}
