// Package program holds what every other part of loopcheck shares: the syntax
// tree of a test program with its parser and printer, the names of features and
// deviations, and the trace that a run leaves.
package program

// A Program is one JavaScript file. Printing it and parsing the text gives the
// same tree, positions aside.
type Program struct {
	// Name is the file that it came from, for messages.
	Name   string
	Setup  Setup
	Strict bool
	Body   []Stmt
}

// Pos is a place in the source, counted from 1. It is zero in a generated tree.
type Pos struct{ Line, Column int32 }

// Position returns where a node begins.
func (p Pos) Position() Pos { return p }

func (p Pos) before(q Pos) bool { return p.Line < q.Line || p.Line == q.Line && p.Column < q.Column }

// Syntax is any node of the tree: an Expr or a Stmt.
type Syntax interface{ Position() Pos }

// An Expr is an expression. Patterns are written as the expressions that they
// look like: Array, Object, Assign for a default, and Spread for a rest.
//
//sumtype:decl
type Expr interface {
	Syntax
	expr()
}

type (
	// Ident is a name.
	Ident struct {
		Pos
		Name string
	}
	// Number is a numeric literal, never negative.
	Number struct {
		Pos
		Value float64
	}
	// String is a string literal.
	String struct {
		Pos
		Value string
	}
	// Keyword is an expression of one reserved word.
	Keyword struct {
		Pos
		Word Word
	}
	// Template is a template literal, with one more text than it has values.
	Template struct {
		Pos
		Texts  []string
		Values []Expr
	}
	// Array is an array literal, where a nil item is a hole.
	Array struct {
		Pos
		Items []Expr
	}
	// Object is an object literal.
	Object struct {
		Pos
		Props []*Prop
	}
	// Function is any function. An arrow's bare expression is a Return.
	Function struct {
		Pos
		Name                    string
		Arrow, Async, Generator bool
		Strict                  bool // has the directive
		Params                  []Expr
		Body                    []Stmt
	}
	// Class is a class, named or not.
	Class struct {
		Pos
		Name    string
		Extends Expr
		Members []*Prop
	}
	// Unary is an operator with one operand, ++ and -- among them.
	Unary struct {
		Pos
		Op      Op
		Postfix bool
		Operand Expr
	}
	// Binary is an operator with two operands, the logical ones and the comma among them.
	Binary struct {
		Pos
		Op          Op
		Left, Right Expr
	}
	// Assign is an assignment, which is compound unless Op is Plain.
	Assign struct {
		Pos
		Op            Op
		Target, Value Expr
	}
	// Conditional is test ? then : else.
	Conditional struct {
		Pos
		Test, Then, Else Expr
	}
	// Call is a call, or with New a construction.
	Call struct {
		Pos
		New, Optional bool
		Callee        Expr
		Args          []Expr
	}
	// Member reads a property.
	Member struct {
		Pos
		Optional bool
		Object   Expr
		Key
	}
	// Chain bounds what an optional Member or Call inside it cuts short.
	Chain struct {
		Pos
		Value Expr
	}
	// Spread is ...value in a list.
	Spread struct {
		Pos
		Value Expr
	}
	// Await is await value.
	Await struct {
		Pos
		Value Expr
	}
	// Yield is yield or yield*. Value may be nil.
	Yield struct {
		Pos
		Delegate bool
		Value    Expr
	}
)

// A Word is the text of a Keyword.
type Word string

// The words.
const (
	True      Word = "true"
	False     Word = "false"
	Null      Word = "null"
	This      Word = "this"
	Super     Word = "super"
	NewTarget Word = "new.target"
)

// A Key names a property: by Computed if that is set, and otherwise by Name,
// which for a private one includes the #.
type Key struct {
	Name     string
	Private  bool
	Computed Expr
}

// A Prop is a member of an object literal or a class.
type Prop struct {
	Kind   PropKind
	Static bool
	Key
	// Value is a *Function, except in a Field, where it may be nil, and in a Rest.
	Value Expr
}

// PropKind tells the forms of Prop apart.
type PropKind uint8

// The kinds of Prop.
const (
	Field PropKind = iota
	Method
	Getter
	Setter
	Rest // ...value
	StaticBlock
)

// A Stmt is a statement. Bodies are lists, whether or not they had braces.
//
//sumtype:decl
type Stmt interface {
	Syntax
	stmt()
}

type (
	// ExprStmt is an expression run for its effect.
	ExprStmt struct {
		Pos
		Value Expr
	}
	// Decl declares variables.
	Decl struct {
		Pos
		Kind DeclKind
		Vars []Var
	}
	// FuncDecl declares a function.
	FuncDecl struct {
		Pos
		Func *Function
	}
	// ClassDecl declares a class.
	ClassDecl struct {
		Pos
		Class *Class
	}
	// Import binds Target, a name or an object pattern, to a module.
	Import struct {
		Pos
		Target Expr
		From   string
	}
	// Block is statements in braces.
	Block struct {
		Pos
		Body []Stmt
	}
	// If is an if statement.
	If struct {
		Pos
		Test       Expr
		Then, Else []Stmt
	}
	// For is a loop of three parts, any of which may be nil.
	For struct {
		Pos
		Init         Stmt
		Test, Update Expr
		Body         []Stmt
	}
	// ForEach is for-of, for-await-of or for-in. Kind is empty if Target is not declared here.
	ForEach struct {
		Pos
		Await, In    bool
		Kind         DeclKind
		Target, Over Expr
		Body         []Stmt
	}
	// While is a while loop, or with Do a do-while loop.
	While struct {
		Pos
		Do   bool
		Test Expr
		Body []Stmt
	}
	// Switch is a switch statement.
	Switch struct {
		Pos
		Value Expr
		Cases []Case
	}
	// Try has a Catch, a Finally or both. Param may be nil.
	Try struct {
		Pos
		Body           []Stmt
		Param          Expr
		Catch, Finally *Block
	}
	// Labeled is label: statement.
	Labeled struct {
		Pos
		Label string
		Body  Stmt
	}
	// Branch is break or continue.
	Branch struct {
		Pos
		Continue bool
		Label    string
	}
	// Return is a return statement. Value may be nil.
	Return struct {
		Pos
		Value Expr
	}
	// Throw is a throw statement.
	Throw struct {
		Pos
		Value Expr
	}
)

// A DeclKind is the keyword of a declaration.
type DeclKind string

// The kinds of declaration.
const (
	VarDecl DeclKind = "var"
	Let     DeclKind = "let"
	Const   DeclKind = "const"
)

// A Var is one variable or pattern of a Decl. Init may be nil.
type Var struct{ Target, Init Expr }

// A Case is one clause of a Switch, the default one if Test is nil.
type Case struct {
	Test Expr
	Body []Stmt
}

func (*Ident) expr()       {}
func (*Number) expr()      {}
func (*String) expr()      {}
func (*Keyword) expr()     {}
func (*Template) expr()    {}
func (*Array) expr()       {}
func (*Object) expr()      {}
func (*Function) expr()    {}
func (*Class) expr()       {}
func (*Unary) expr()       {}
func (*Binary) expr()      {}
func (*Assign) expr()      {}
func (*Conditional) expr() {}
func (*Call) expr()        {}
func (*Member) expr()      {}
func (*Chain) expr()       {}
func (*Spread) expr()      {}
func (*Await) expr()       {}
func (*Yield) expr()       {}

func (*ExprStmt) stmt()  {}
func (*Decl) stmt()      {}
func (*FuncDecl) stmt()  {}
func (*ClassDecl) stmt() {}
func (*Import) stmt()    {}
func (*Block) stmt()     {}
func (*If) stmt()        {}
func (*For) stmt()       {}
func (*ForEach) stmt()   {}
func (*While) stmt()     {}
func (*Switch) stmt()    {}
func (*Try) stmt()       {}
func (*Labeled) stmt()   {}
func (*Branch) stmt()    {}
func (*Return) stmt()    {}
func (*Throw) stmt()     {}

// SimpleParams reports whether all of f's parameters are plain names.
func (f *Function) SimpleParams() bool {
	for _, param := range f.Params {
		if _, ok := param.(*Ident); !ok {
			return false
		}
	}
	return true
}

// IsConstructor reports whether p, as a member of a class, is its constructor.
func (p *Prop) IsConstructor() bool {
	return p.Kind == Method && !p.Static && p.Computed == nil && p.Name == "constructor"
}

// SetsPrototype reports whether p, in an object literal, is __proto__: value.
func (p *Prop) SetsPrototype() bool {
	return p.Kind == Field && p.Computed == nil && p.Name == "__proto__"
}

func isName(e Expr, name string) bool {
	id, ok := e.(*Ident)
	return ok && id.Name == name
}
