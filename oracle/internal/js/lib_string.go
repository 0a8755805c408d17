package js

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// units returns the UTF-16 code units that the language sees a string as.
func (m *Machine) units(text string) []uint16 {
	m.Spend(len(text) / 2)
	return utf16.Encode([]rune(text))
}

func unitCount(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

func (m *Machine) fromUnits(units []uint16) String {
	runes := utf16.Decode(units)
	if !slices.Equal(utf16.Encode(runes), units) {
		m.Refuse("half of a surrogate pair")
	}
	return m.newString(string(runes))
}

func (m *Machine) substring(text string, start, end int) String {
	m.Tick(len(text) / 8)
	if unitCount(text) == len(text) { // ASCII
		return String(text[start:max(start, end)])
	}
	return m.fromUnits(m.units(text)[start:max(start, end)])
}

func (m *Machine) stringProperty(text, key string) Value {
	m.Tick(len(text) / 8)
	if key == "length" {
		return Number(unitCount(text))
	}
	if i, ok := arrayIndex(key); ok && i < unitCount(text) {
		return m.substring(text, i, i+1)
	}
	return nil
}

func (m *Machine) stringMethod(name string, length int, call func(text string, args Args) Value) {
	m.Method(m.stringProto, name, length, func(this Value, args Args) Value {
		if Nullish(this) {
			m.ThrowTypeError()
		}
		return call(m.ToString(this), args)
	})
}

func (m *Machine) installString() {
	var class *Object
	class, m.stringProto = m.primitiveClass("String", func(args Args) Value {
		if len(args) == 0 {
			return String("")
		}
		return m.stringOf(args[0])
	})
	m.Method(class, "fromCharCode", 1, func(_ Value, args Args) Value {
		units := make([]uint16, len(args))
		for i, arg := range args {
			units[i] = uint16(m.ToInt32(arg))
		}
		return m.fromUnits(units)
	})
	for name, convert := range map[string]func(string) string{
		"toUpperCase": cases.Upper(language.Und).String,
		"toLowerCase": cases.Lower(language.Und).String,
		"trim":        func(text string) string { return strings.TrimFunc(text, isSpace) },
		"trimStart":   func(text string) string { return strings.TrimLeftFunc(text, isSpace) },
		"trimEnd":     func(text string) string { return strings.TrimRightFunc(text, isSpace) },
	} {
		m.stringMethod(name, 0, func(text string, _ Args) Value {
			m.Spend(len(text) / 4)
			return String(convert(text))
		})
	}
	m.stringMethod(iteratorKey, 0, func(text string, _ Args) Value {
		return m.newIterator(func() (Value, bool) {
			_, size := utf8.DecodeRuneInString(text)
			first := String(text[:size])
			text = text[size:]
			return first, size > 0
		})
	})
	m.define(m.stringProto, "length", Number(0), 0)
	m.installStringParts()
	m.installStringSearches()
	m.installStringBuilders()
}

// position clamps an argument to a place in text, where nothing counts from the end.
func (m *Machine) position(v Value, text string, otherwise int) int {
	if v == nil {
		return otherwise
	}
	return int(max(0, min(m.toInteger(v), float64(unitCount(text)))))
}

func (m *Machine) installStringParts() {
	m.stringMethod("slice", 2, func(text string, args Args) Value {
		n := unitCount(text)
		return m.substring(text, m.clampIndex(args.At(0), n, 0), m.clampIndex(args.At(1), n, n))
	})
	m.stringMethod("substring", 2, func(text string, args Args) Value {
		a, b := m.position(args.At(0), text, 0), m.position(args.At(1), text, unitCount(text))
		return m.substring(text, min(a, b), max(a, b))
	})
	m.stringMethod("at", 1, func(text string, args Args) Value {
		if i, ok := m.relativeIndex(args.At(0), unitCount(text)); ok {
			return m.substring(text, i, i+1)
		}
		return nil
	})
	unitAt := func(text string, v Value) []uint16 {
		i, length := m.toInteger(v), unitCount(text)
		switch {
		case i < 0 || i >= float64(length):
			return nil
		case length == len(text): // ASCII
			return []uint16{uint16(text[int(i)])}
		}
		return m.units(text)[int(i):][:1]
	}
	m.stringMethod("charAt", 1, func(text string, args Args) Value { return m.fromUnits(unitAt(text, args.At(0))) })
	m.stringMethod("charCodeAt", 1, func(text string, args Args) Value {
		if unit := unitAt(text, args.At(0)); unit != nil {
			return Number(unit[0])
		}
		return Number(m.ToNumber(nil))
	})
	m.stringMethod("split", 2, func(text string, args Args) Value {
		parts := []string{text}
		if args.At(0) != nil {
			separator := m.ToString(args[0])
			m.Spend(4 * strings.Count(text, separator))
			if parts = strings.Split(text, separator); separator == "" && len(parts) != unitCount(text) {
				m.Refuse("half of a surrogate pair")
			}
		}
		if args.At(1) != nil {
			parts = parts[:min(uint32(len(parts)), uint32(m.ToInt32(args[1])))]
		}
		items := make([]Value, len(parts))
		for i, part := range parts {
			items[i] = String(part)
		}
		return m.NewArray(items)
	})
}

func (m *Machine) installStringSearches() {
	after := func(text string, from Value) string {
		return string(m.substring(text, m.position(from, text, 0), unitCount(text)))
	}
	m.stringMethod("includes", 1, func(text string, args Args) Value {
		return Bool(strings.Contains(after(text, args.At(1)), m.ToString(args.At(0))))
	})
	m.stringMethod("startsWith", 1, func(text string, args Args) Value {
		return Bool(strings.HasPrefix(after(text, args.At(1)), m.ToString(args.At(0))))
	})
	m.stringMethod("endsWith", 1, func(text string, args Args) Value {
		before := m.substring(text, 0, m.position(args.At(1), text, unitCount(text)))
		return Bool(strings.HasSuffix(string(before), m.ToString(args.At(0))))
	})
	m.stringMethod("indexOf", 1, func(text string, args Args) Value {
		rest := after(text, args.At(1))
		if i := strings.Index(rest, m.ToString(args.At(0))); i >= 0 {
			return Number(unitCount(text[:len(text)-len(rest)+i]))
		}
		return Number(-1)
	})
	m.stringMethod("lastIndexOf", 1, func(text string, args Args) Value {
		if len(args) > 1 {
			m.Refuse("lastIndexOf with a position")
		}
		if i := strings.LastIndex(text, m.ToString(args.At(0))); i >= 0 {
			return Number(unitCount(text[:i]))
		}
		return Number(-1)
	})
}

func (m *Machine) repeat(text string, count float64) string {
	if text == "" {
		return ""
	}
	m.Spend(int(min(float64(len(text))*count/16, MaxWork)) + 1)
	return strings.Repeat(text, int(count))
}

func (m *Machine) installStringBuilders() {
	m.stringMethod("concat", 1, func(text string, args Args) Value {
		for _, arg := range args {
			text = string(m.newString(text)) + m.ToString(arg)
		}
		return String(text)
	})
	m.stringMethod("repeat", 1, func(text string, args Args) Value {
		count := m.toInteger(args.At(0))
		if count < 0 || count > 1<<53 {
			m.throwError("RangeError")
		}
		return String(m.repeat(text, count))
	})
	padding := func(text string, args Args) string {
		missing, filler := m.toInteger(args.At(0))-float64(unitCount(text)), " "
		if args.At(1) != nil {
			filler = m.ToString(args[1])
		}
		if missing <= 0 || filler == "" {
			return ""
		}
		return string(m.substring(m.repeat(filler, missing), 0, int(missing)))
	}
	m.stringMethod("padStart", 1, func(text string, args Args) Value { return String(padding(text, args) + text) })
	m.stringMethod("padEnd", 1, func(text string, args Args) Value { return String(text + padding(text, args)) })
	for name, count := range map[string]int{"replace": 1, "replaceAll": -1} {
		m.stringMethod(name, 2, func(text string, args Args) Value {
			old := m.ToString(args.At(0))
			if Callable(args.At(1)) {
				m.Refuse(name + " with a function")
			}
			replacement := m.ToString(args.At(1))
			if old == "" || strings.Contains(replacement, "$") {
				m.Refuse(name + " with a $ pattern or nothing to find")
			}
			m.Spend(strings.Count(text, old) * len(replacement) / 16)
			return String(strings.Replace(text, old, replacement, count))
		})
	}
}
