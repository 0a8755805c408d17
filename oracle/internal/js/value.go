package js

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopcheck/loopcheck/program"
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
	}
	return true
}

func typeOf(v Value) String {
	switch v.(type) {
	case nil:
		return "undefined"
	case Bool:
		return "boolean"
	case Number:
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

func sameValueZero(a, b Value) bool { return a == b || isNaN(a) && isNaN(b) }

func sameValue(a, b Value) bool {
	if x, ok := a.(Number); ok && a == b {
		return math.Signbit(float64(x)) == math.Signbit(float64(b.(Number)))
	}
	return sameValueZero(a, b)
}

func (m *Machine) toPrimitive(v Value, hint String) Value {
	if !isObject(v) {
		return v
	}
	if exotic := m.getMethod(v, toPrimitiveKey); exotic != nil {
		if result := m.Call(exotic, v, hint); !isObject(result) {
			return result
		}
		m.ThrowTypeError()
	}
	order := [...]string{"valueOf", "toString"}
	if hint == "string" {
		order[0], order[1] = order[1], order[0]
	}
	for _, name := range order {
		if method := m.Get(v, name); Callable(method) {
			if result := m.Call(method, v); !isObject(result) {
				return result
			}
		}
	}
	m.ThrowTypeError()
	return nil
}

// ToNumber converts v to a number.
func (m *Machine) ToNumber(v Value) float64 {
	switch v := m.toPrimitive(v, "number").(type) {
	case Number:
		return float64(v)
	case Bool:
		if v {
			return 1
		}
		return 0
	case null:
		return 0
	case String:
		return stringToNumber(string(v))
	case symbol:
		m.ThrowTypeError()
	}
	return math.NaN()
}

var decimalPrefix = regexp.MustCompile(`^[+-]?(Infinity|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)`)

func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

func stringToNumber(text string) float64 {
	text = strings.TrimFunc(text, isSpace)
	if text == "" {
		return 0
	}
	if len(text) > 2 && text[0] == '0' {
		if i := strings.IndexByte("bBoOxX", text[1]); i >= 0 {
			if n, used := digitsIn(text[2:], [...]int{2, 8, 16}[i/2]); used == len(text)-2 {
				return n
			}
		}
	}
	if decimalPrefix.FindString(text) != text {
		return math.NaN()
	}
	n, _ := strconv.ParseFloat(text, 64) // out of range is an infinity in both languages
	return n
}

// digitsIn reads as many digits as text begins with.
func digitsIn(text string, base int) (n float64, used int) {
	for ; used < len(text); used++ {
		digit, err := strconv.ParseUint(text[used:used+1], base, 8)
		if err != nil {
			break
		}
		n = n*float64(base) + float64(digit)
	}
	return n, used
}

func (m *Machine) toInteger(v Value) float64 {
	if n := math.Trunc(m.ToNumber(v)); !math.IsNaN(n) && n != 0 {
		return n
	}
	return 0
}

// ToInt32 converts v to a number and wraps that to 32 bits.
func (m *Machine) ToInt32(v Value) int32 {
	n := m.toInteger(v)
	if math.IsInf(n, 0) {
		return 0
	}
	return int32(int64(math.Mod(n, 1<<32)))
}

// ToString converts v to a string.
func (m *Machine) ToString(v Value) string {
	switch v := m.toPrimitive(v, "string").(type) {
	case String:
		return string(v)
	case Number:
		return program.FormatNumber(float64(v))
	case Bool:
		return strconv.FormatBool(bool(v))
	case null:
		return "null"
	case symbol:
		m.ThrowTypeError()
	}
	return "undefined"
}

func (m *Machine) toKey(v Value) string {
	v = m.toPrimitive(v, "string")
	if s, ok := v.(symbol); ok {
		return string(s)
	}
	return m.ToString(v)
}

// boxed is the slot of an object that wraps a primitive.
type boxed struct{ Value }

func (m *Machine) toObject(v Value) *Object {
	if o, ok := v.(*Object); ok {
		return o
	}
	o := m.NewObject(m.prototypeOf(v))
	o.Slot = boxed{v}
	if s, ok := v.(String); ok {
		for i := range unitCount(string(s)) {
			m.define(o, strconv.Itoa(i), m.substring(string(s), i, i+1), enumerable)
		}
		m.define(o, "length", Number(unitCount(string(s))), 0)
	}
	return o
}

// prototypeOf returns where the properties of a primitive come from.
func (m *Machine) prototypeOf(v Value) *Object {
	switch v.(type) {
	case String:
		return m.stringProto
	case Number:
		return m.numberProto
	case Bool:
		return m.boolProto
	case symbol:
		return m.symbolProto
	}
	m.ThrowTypeError()
	return nil
}

// newString pays for a string that is about to be kept.
func (m *Machine) newString(text string) String {
	m.Spend(len(text) / 16)
	return String(text)
}
