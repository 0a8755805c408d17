package js

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopcheck/loopcheck/program"
)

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
		m.Spend(2 * len(v))
		return stringToNumber(string(v))
	case *timeValue:
		return float64(v.guess())
	case symbol:
		m.ThrowTypeError()
	}
	return math.NaN()
}

// toNumeric is like ToNumber, but leaves a time as it is.
func (m *Machine) toNumeric(v Value) Value {
	v = m.toPrimitive(v, "number")
	switch v.(type) {
	case Number, *timeValue:
		return v
	}
	return Number(m.ToNumber(v))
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

// ToString converts v to a string, and pays for one copy of it.
func (m *Machine) ToString(v Value) string {
	switch v := m.toPrimitive(v, "string").(type) {
	case String:
		m.Spend(len(v) / 16)
		return string(v)
	case *timeValue:
		return m.ToString(v.guess())
	case Number:
		m.Spend(8)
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
		return string(m.newString(string(s)))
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
		units := m.units(string(s))
		for i := range units {
			m.define(o, strconv.Itoa(i), m.fromUnits(units[i:i+1]), enumerable)
		}
		m.define(o, "length", Number(len(units)), 0)
	}
	return o
}

// prototypeOf returns where the properties of a primitive come from.
func (m *Machine) prototypeOf(v Value) *Object {
	switch v.(type) {
	case String:
		return m.stringProto
	case Number, *timeValue:
		return m.numberProto
	case Bool:
		return m.boolProto
	case symbol:
		return m.symbolProto
	}
	m.ThrowTypeError()
	return nil
}
