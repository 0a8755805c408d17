package js

import (
	"math"
	"strings"
)

// A Value is a JavaScript value. The nil Value is undefined.
type Value interface{ value() }

// The primitive values.
type (
	// Bool is true or false.
	Bool bool
	// Number is a number.
	Number float64
	// String holds UTF-8, so a lone surrogate is refused.
	String string
	// A symbol is its own property key: a byte that UTF-8 never has, a serial
	// number, and after a space its description.
	symbol string
	null   struct{}
	// A marker stands where there is no value. Programs never see one.
	marker uint8
)

// Null is null.
var Null Value = null{}

const (
	hole     marker = iota // in an array
	unset                  // a variable before its declaration
	cutShort               // the rest of an optional chain
)

const symbolMark, privateMark = "\xff", "\xfe"

const (
	iteratorKey      = symbolMark + " Symbol.iterator"
	asyncIteratorKey = symbolMark + " Symbol.asyncIterator"
	speciesKey       = symbolMark + " Symbol.species"
	toPrimitiveKey   = symbolMark + " Symbol.toPrimitive"
	toStringTagKey   = symbolMark + " Symbol.toStringTag"
	hasInstanceKey   = symbolMark + " Symbol.hasInstance"
)

func (Bool) value()      {}
func (Number) value()    {}
func (String) value()    {}
func (symbol) value()    {}
func (null) value()      {}
func (marker) value()    {}
func (*Object) value()   {}
func (*accessor) value() {}

func (s symbol) description() (string, bool) {
	_, text, described := strings.Cut(string(s), " ")
	return text, described
}

func (s symbol) String() string {
	text, _ := s.description()
	return "Symbol(" + text + ")"
}

func isStringKey(key string) bool { return key == "" || key[0] < privateMark[0] }

// Args is the arguments of a call.
type Args []Value

// At returns argument i, which is undefined if there are fewer.
func (a Args) At(i int) Value {
	if i < len(a) {
		return a[i]
	}
	return nil
}

// From returns the arguments from i on.
func (a Args) From(i int) Args { return a[min(i, len(a)):] }

// Nullish reports whether v is undefined or null.
func Nullish(v Value) bool { return v == nil || v == Null }

// OrNull returns o as a value, which is null for a nil o.
func OrNull(o *Object) Value {
	if o == nil {
		return Null
	}
	return o
}

// Truthy is ToBoolean.
func Truthy(v Value) bool {
	switch v := v.(type) {
	case nil, null:
		return false
	case Bool:
		return bool(v)
	case Number:
		return v != 0 && !math.IsNaN(float64(v))
	case String:
		return v != ""
	case *timeValue:
		return v.truthy()
	}
	return true
}

func typeOf(v Value) String {
	switch v.(type) {
	case nil:
		return "undefined"
	case Bool:
		return "boolean"
	case Number, *timeValue:
		return "number"
	case String:
		return "string"
	case symbol:
		return "symbol"
	}
	if Callable(v) {
		return "function"
	}
	return "object"
}

func isObject(v Value) bool {
	_, ok := v.(*Object)
	return ok
}

func isNaN(v Value) bool {
	n, ok := v.(Number)
	return ok && math.IsNaN(float64(n))
}

func sameValueZero(a, b Value) bool {
	return a == b || concrete(a) == concrete(b) || isNaN(a) && isNaN(b)
}

func sameValue(a, b Value) bool {
	if x, ok := a.(Number); ok && a == b {
		return math.Signbit(float64(x)) == math.Signbit(float64(b.(Number)))
	}
	return sameValueZero(a, b)
}

// newString pays for a string that is about to be kept.
func (m *Machine) newString(text string) String {
	m.Spend(len(text) / 16)
	return String(text)
}
