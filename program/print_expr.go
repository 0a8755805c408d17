package program

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// expr prints e, in parentheses if it binds less tightly than its place asks.
func (w *printer) expr(e Expr, place level) {
	if levelOf(e) < place {
		w.guarded(e, place, true)
		return
	}
	switch e := e.(type) {
	case *Ident:
		w.put(e.Name)
	case *Number:
		w.put(choose(math.IsInf(e.Value, 0), "1e999", FormatNumber(e.Value)))
	case *String:
		w.quoted(e.Value)
	case *Keyword:
		w.put(string(e.Word))
	case *Template:
		w.template(e)
	case *Array:
		w.put("[")
		w.list(e.Items)
		w.put(choose(len(e.Items) > 0 && e.Items[len(e.Items)-1] == nil, ",]", "]"))
	case *Object:
		w.object(e)
	case *Function:
		w.function(e)
	case *Class:
		w.class(e)
	case *Unary:
		w.unary(e)
	case *Binary:
		w.binary(e)
	case *Assign:
		w.expr(e.Target, callLevel)
		w.put(" ", string(e.Op), "= ")
		w.expr(e.Value, assignLevel)
	case *Conditional:
		w.expr(e.Test, coalesceLevel)
		w.optional(" ? ", e.Then, assignLevel)
		w.optional(" : ", e.Else, assignLevel)
	case *Call:
		w.call(e, promiseLinks(e) > 1 && !fitsOnLine(e))
	case *Member:
		w.expr(e.Object, callLevel)
		w.selector(e)
	case *Chain:
		w.expr(e.Value, callLevel)
	case *Spread:
		w.optional("...", e.Value, assignLevel)
	case *Await:
		w.optional("await ", e.Value, unaryLevel)
	case *Yield:
		w.put(choose(e.Delegate, "yield*", "yield"))
		w.optional(" ", e.Value, assignLevel)
	}
}

func (w *printer) guarded(e Expr, place level, parenthesise bool) {
	if !parenthesise {
		w.expr(e, place)
		return
	}
	w.put("(")
	w.expr(e, commaLevel)
	w.put(")")
}

func (w *printer) optional(prefix string, e Expr, place level) {
	if e != nil {
		w.put(prefix)
		w.expr(e, place)
	}
}

func (w *printer) list(items []Expr) {
	for i, item := range items {
		if i > 0 {
			w.put(", ")
		}
		if item != nil {
			w.expr(item, assignLevel)
		}
	}
}

func (w *printer) arguments(items []Expr) {
	w.put("(")
	w.list(items)
	w.put(")")
}

func (w *printer) unary(e *Unary) {
	if e.Postfix {
		w.expr(e.Operand, callLevel)
		w.put(string(e.Op))
		return
	}
	w.put(string(e.Op))
	inner, nested := e.Operand.(*Unary)
	if unicode.IsLetter(rune(e.Op[0])) || nested && e.Op != Not && inner.Op[0] == e.Op[0] {
		w.put(" ")
	}
	w.expr(e.Operand, unaryLevel)
}

func (w *printer) binary(e *Binary) {
	own := binaryLevels[e.Op]
	left, right := own, own+1
	switch e.Op {
	case Power:
		left, right = postfixLevel, own
	case Coalesce: // may not mix with && or || unless in parentheses
		right = bitOrLevel
		if levelOf(e.Left) != own {
			left = bitOrLevel
		}
	default:
		if own == relationLevel {
			left++ // a reader should not have to know how a < b < c groups
		}
	}
	w.expr(e.Left, left)
	w.put(choose(e.Op == Comma, "", " "), string(e.Op), " ")
	w.expr(e.Right, right)
}

// link returns the receiver's side of e if e calls then, catch or finally.
func link(e Expr) *Member {
	if call, ok := e.(*Call); ok && !call.New {
		if m, ok := call.Callee.(*Member); ok && (m.Name == "then" || m.Name == "catch" || m.Name == "finally") {
			return m
		}
	}
	return nil
}

func promiseLinks(e Expr) (count int) {
	for m := link(e); m != nil && count < 2; m = link(m.Object) {
		count++
	}
	return count
}

// call prints a call. A stacked promise chain gets a line for each link.
func (w *printer) call(e *Call, stacked bool) {
	if m := link(e); m != nil && stacked {
		if link(m.Object) != nil {
			w.call(m.Object.(*Call), true)
		} else {
			w.expr(m.Object, callLevel)
		}
		w.depth++
		w.newline()
		w.selector(m)
		w.put(choose(e.Optional, "?.", ""))
		w.arguments(e.Args)
		w.depth--
		return
	}
	_, immediate := e.Callee.(*Function)
	if e.New {
		w.put("new ")
	}
	w.guarded(e.Callee, callLevel, immediate || e.New && containsCall(e.Callee))
	w.put(choose(e.Optional, "?.", ""))
	w.arguments(e.Args)
}

func containsCall(callee Expr) bool {
	if m, ok := callee.(*Member); ok {
		return containsCall(m.Object)
	}
	_, ok := callee.(*Call)
	return ok
}

func (w *printer) selector(e *Member) {
	if e.Computed == nil {
		w.put(choose(e.Optional, "?.", "."), e.Name)
		return
	}
	w.optional(choose(e.Optional, "?.[", "["), e.Computed, commaLevel)
	w.put("]")
}

func (f *Function) concise() bool {
	if !f.Arrow || f.Strict || len(f.Body) != 1 {
		return false
	}
	result, ok := f.Body[0].(*Return)
	return ok && result.Value != nil
}

func (w *printer) function(f *Function) {
	w.put(choose(f.Async, "async ", ""))
	if !f.Arrow {
		w.put(choose(f.Generator, "function* ", "function "), f.Name)
		w.signatureAndBody(f)
		return
	}
	if len(f.Params) == 1 && f.SimpleParams() {
		w.list(f.Params)
	} else {
		w.arguments(f.Params)
	}
	w.put(" => ")
	if !f.concise() {
		w.functionBody(f)
		return
	}
	result := f.Body[0].(*Return).Value
	_, likeBlock := leftmost(result).(*Object)
	w.guarded(result, assignLevel, likeBlock)
}

func (w *printer) signatureAndBody(f *Function) {
	w.arguments(f.Params)
	w.put(" ")
	w.functionBody(f)
}

func (w *printer) functionBody(f *Function) {
	if !f.Strict {
		w.block(f.Body)
		return
	}
	w.put("{")
	w.newline()
	w.put(indent, useStrict)
	w.lines(f.Body)
	w.newline()
	w.put("}")
}

func (w *printer) object(o *Object) {
	if len(o.Props) == 0 {
		w.put("{}")
		return
	}
	if !fitsOnLine(o) {
		w.members(o.Props, false)
		return
	}
	for i, prop := range o.Props {
		w.put(choose(i > 0, ", ", "{ "))
		w.prop(prop, false)
	}
	w.put(" }")
}

func (w *printer) class(c *Class) {
	w.put("class", choose(c.Name != "", " ", ""), c.Name)
	w.optional(" extends ", c.Extends, callLevel)
	w.put(" ")
	w.members(c.Members, true)
}

func (w *printer) members(props []*Prop, inClass bool) {
	w.put("{")
	w.depth++
	for _, prop := range props {
		w.newline()
		w.prop(prop, inClass)
		endsPattern := prop.Kind == Rest && prop == props[len(props)-1] // where no comma may follow
		if inClass && prop.Kind == Field {
			w.put(";")
		} else if !inClass && !endsPattern {
			w.put(",")
		}
	}
	w.depth--
	if len(props) > 0 {
		w.newline()
	}
	w.put("}")
}

func isShorthand(p *Prop) bool {
	name, ok := p.Value.(*Ident)
	return ok && p.Computed == nil && name.Name == p.Name && p.Name != "__proto__"
}

func (w *printer) prop(p *Prop, inClass bool) {
	w.put(choose(p.Static, "static ", ""))
	f, _ := p.Value.(*Function)
	switch p.Kind {
	case Rest:
		w.optional("...", p.Value, assignLevel)
	case StaticBlock:
		w.functionBody(f)
	case Field:
		w.key(p.Key)
		if inClass || !isShorthand(p) {
			w.optional(choose(inClass, " = ", ": "), p.Value, assignLevel)
		}
	case Method, Getter, Setter:
		w.put(choose(p.Kind == Getter, "get ", ""), choose(p.Kind == Setter, "set ", ""))
		w.put(choose(f.Async, "async ", ""), choose(f.Generator, "*", ""))
		w.key(p.Key)
		w.signatureAndBody(f)
	}
}

func (w *printer) key(k Key) {
	notInName := func(r rune) bool { return r != '_' && r != '$' && !unicode.IsLetter(r) && (r < '0' || r > '9') }
	switch {
	case k.Computed != nil:
		w.optional("[", k.Computed, assignLevel)
		w.put("]")
	case k.Private, k.Name != "" && !unicode.IsDigit(rune(k.Name[0])) && !strings.ContainsFunc(k.Name, notInName):
		w.put(k.Name)
	default:
		w.quoted(k.Name)
	}
}

func (w *printer) quoted(text string) {
	w.put("'")
	w.escaped(text, "'")
	w.put("'")
}

func (w *printer) template(t *Template) {
	w.put("`")
	for i, text := range t.Texts {
		w.escaped(text, "`$")
		if i < len(t.Values) {
			w.optional("${", t.Values[i], commaLevel)
			w.put("}")
		}
	}
	w.put("`")
}

func (w *printer) escaped(text, special string) {
	for _, r := range text {
		switch {
		case r == '\n':
			w.put(`\n`)
		case r == '\\' || strings.ContainsRune(special, r):
			w.put(`\`, string(r))
		case r <= 0xFFFF && !unicode.IsPrint(r):
			w.put(fmt.Sprintf(`\u%04x`, r))
		default:
			w.text = utf8.AppendRune(w.text, r)
		}
	}
}

// FormatNumber returns what String(x) does in JavaScript.
func FormatNumber(x float64) string {
	switch size := math.Abs(x); {
	case size < 1<<31 && x == float64(int(x)):
		return strconv.Itoa(int(x))
	case math.IsInf(x, 0):
		return choose(x > 0, "Infinity", "-Infinity")
	case size >= 1e21 || size < 1e-6:
		return strings.Replace(strconv.FormatFloat(x, 'e', -1, 64), "e-0", "e-", 1)
	default:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
}
