package js

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

const maxSafeInteger = 1<<53 - 1

func (m *Machine) installNumber() {
	var class *Object
	class, m.numberProto = m.primitiveClass("Number", func(args Args) Value {
		if len(args) == 0 {
			return Number(0)
		}
		return Number(m.ToNumber(args[0]))
	})
	for name, n := range map[string]float64{
		"MAX_SAFE_INTEGER": maxSafeInteger, "MIN_SAFE_INTEGER": -maxSafeInteger, "EPSILON": 1.0 / (1 << 52),
		"MAX_VALUE": math.MaxFloat64, "MIN_VALUE": math.SmallestNonzeroFloat64,
		"POSITIVE_INFINITY": math.Inf(1), "NEGATIVE_INFINITY": math.Inf(-1), "NaN": math.NaN(),
	} {
		m.define(class, name, Number(n), 0)
	}
	finite := func(n float64) bool { return n-n == 0 } //nolint:staticcheck // false for NaN and the infinities
	for name, test := range map[string]func(float64) bool{
		"isNaN": math.IsNaN, "isFinite": finite,
		"isInteger":     func(n float64) bool { return finite(n) && n == math.Trunc(n) },
		"isSafeInteger": func(n float64) bool { return math.Abs(n) <= maxSafeInteger && n == math.Trunc(n) },
	} {
		m.Method(class, name, 1, func(_ Value, args Args) Value {
			n, ok := concrete(args.At(0)).(Number)
			return Bool(ok && test(float64(n)))
		})
		if !strings.HasSuffix(name, "Integer") {
			m.Method(m.Globals, name, 1, func(_ Value, args Args) Value { return Bool(test(m.ToNumber(args.At(0)))) })
		}
	}
	m.Define(class, "parseInt", m.Method(m.Globals, "parseInt", 2, m.parseInt))
	m.Define(class, "parseFloat", m.Method(m.Globals, "parseFloat", 1, func(_ Value, args Args) Value {
		if prefix := decimalPrefix.FindString(m.numeral(args.At(0))); prefix != "" {
			return Number(stringToNumber(prefix))
		}
		return Number(math.NaN())
	}))
	m.Method(m.numberProto, "toString", 1, m.numberToString)
	m.Method(m.numberProto, "toFixed", 1, m.toFixed)
}

// numeral returns the text that a number is to be parsed from, and pays for that.
func (m *Machine) numeral(v Value) string {
	text := m.ToString(v)
	m.Spend(2 * len(text))
	return strings.TrimFunc(text, isSpace)
}

func (m *Machine) thisNumber(this Value) float64 {
	if b, ok := SlotOf[boxed](this); ok {
		this = b.Value
	}
	n, ok := concrete(this).(Number)
	if !ok {
		m.ThrowTypeError()
	}
	return float64(n)
}

func (m *Machine) numberToString(this Value, args Args) Value {
	n, radix := m.thisNumber(this), m.toInteger(args.At(0))
	switch {
	case args.At(0) == nil || radix == 10:
		return String(program.FormatNumber(n))
	case radix < 2 || radix > 36:
		m.throwError("RangeError")
	case n != math.Trunc(n) || math.Abs(n) > maxSafeInteger:
		m.Refuse("a fraction in another radix")
	}
	return String(strconv.FormatInt(int64(n), int(radix)))
}

func (m *Machine) toFixed(this Value, args Args) Value {
	n, digits := m.thisNumber(this), m.toInteger(args.At(0))
	if digits < 0 || digits > 100 {
		m.throwError("RangeError")
	}
	if math.IsNaN(n) || math.Abs(n) >= 1e21 {
		return String(program.FormatNumber(n))
	}
	m.Spend(50)
	return String(new(big.Rat).SetFloat64(n).FloatString(int(digits))) // rounds halves away from zero
}

func (m *Machine) parseInt(_ Value, args Args) Value {
	text, radix := m.numeral(args.At(0)), int(m.ToInt32(args.At(1)))
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	if (radix == 0 || radix == 16) && len(text) > 1 && strings.EqualFold(text[:2], "0x") {
		text, radix = text[2:], 16
	} else if radix == 0 {
		radix = 10
	}
	n, used := digitsIn(text, radix)
	switch {
	case used == 0:
		return Number(math.NaN())
	case n > maxSafeInteger:
		m.Refuse("parseInt of a number this large")
	case negative:
		return Number(-n)
	}
	return Number(n)
}
