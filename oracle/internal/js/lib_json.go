package js

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

func (m *Machine) installJSON() {
	o := m.namespace("JSON")
	m.Method(o, "parse", 2, func(_ Value, args Args) Value {
		if Callable(args.At(1)) {
			m.Refuse("JSON.parse with a reviver")
		}
		return m.ParseJSON(m.ToString(args.At(0)))
	})
	m.Method(o, "stringify", 3, func(_ Value, args Args) Value {
		if isObject(args.At(1)) || isObject(args.At(2)) {
			m.Refuse("JSON.stringify with a replacer")
		}
		w := jsonWriter{m: m}
		switch gap := concrete(args.At(2)).(type) {
		case Number:
			w.gap = strings.Repeat(" ", int(max(0, min(m.toInteger(gap), 10))))
		case String:
			w.gap = string(m.substring(string(gap), 0, min(10, unitCount(string(gap)))))
		}
		if text := w.write("", args.At(0)); text != "" {
			return String(text)
		}
		return nil
	})
}

var escapedSurrogate = regexp.MustCompile(`(?i)\\ud[89a-f]`)

// ParseJSON is JSON.parse.
func (m *Machine) ParseJSON(text string) Value {
	if m.Spend(len(text)); escapedSurrogate.MatchString(text) || strings.Count(text, "[")+strings.Count(text, "{") > 10_000 {
		m.Refuse("JSON with escaped surrogates or more than 10,000 objects")
	}
	if !json.Valid([]byte(text)) {
		m.throwError("SyntaxError")
	}
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	return m.readJSON(tokens)
}

// readJSON reads one value from text that is known to be valid.
func (m *Machine) readJSON(tokens *json.Decoder) Value {
	token, _ := tokens.Token()
	switch token := token.(type) {
	case bool:
		return Bool(token)
	case string:
		return String(token)
	case json.Number:
		return Number(stringToNumber(string(token)))
	case json.Delim:
		var items []Value
		for tokens.More() {
			items = append(items, m.readJSON(tokens))
		}
		if _, _ = tokens.Token(); token == '[' {
			return m.NewArray(items)
		}
		o := m.NewObject(m.ObjectProto)
		for pair := range slices.Chunk(items, 2) {
			m.define(o, string(pair[0].(String)), pair[1], plain)
		}
		return o
	}
	return Null
}

type jsonWriter struct {
	m       *Machine
	gap     string
	parents []*Object
}

// write is SerializeJSONProperty. It returns "" for undefined.
func (w *jsonWriter) write(key string, v Value) string {
	m := w.m
	if isObject(v) {
		if toJSON := m.Get(v, "toJSON"); Callable(toJSON) {
			v = m.Call(toJSON, v, String(key))
		}
	}
	if b, ok := SlotOf[boxed](v); ok && typeOf(b.Value) != "symbol" {
		v = b.Value
	}
	switch v := v.(type) {
	case nil, symbol:
		return ""
	case String:
		return w.quote(string(v))
	case Number:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return "null"
		}
	case *Object:
		if Callable(v) {
			return ""
		}
		return w.writeObject(v)
	}
	return m.ToString(v)
}

func (w *jsonWriter) writeObject(o *Object) string {
	m := w.m
	if m.Spend(len(w.parents)); slices.Contains(w.parents, o) {
		m.ThrowTypeError()
	}
	newline, colon := "", ":"
	if w.gap != "" {
		newline, colon = "\n"+strings.Repeat(w.gap, len(w.parents)), ": "
	}
	w.parents = append(w.parents, o)
	brackets, parts := "{}", []string{}
	if isArray(o) {
		brackets = "[]"
		for i := range m.lengthOf(o) {
			v, _ := m.item(o, i)
			if parts = append(parts, w.write(fmt.Sprint(i), v)); parts[i] == "" {
				parts[i] = "null"
			}
		}
	} else {
		for _, key := range m.Keys(o) {
			if text := w.write(key, m.Get(o, key)); text != "" {
				parts = append(parts, w.quote(key)+colon+text)
			}
		}
	}
	if w.parents = w.parents[:len(w.parents)-1]; len(parts) == 0 {
		return brackets
	}
	m.Spend(len(parts) * len(newline) / 16)
	return string(m.newString(brackets[:1] + newline + w.gap + strings.Join(parts, ","+newline+w.gap) + newline + brackets[1:]))
}

// quote is QuoteJSONString, which escapes less than Go's encoder.
func (w *jsonWriter) quote(text string) string {
	w.m.Spend(2 * len(text)) // a byte may become six, in a buffer that grows
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			quoted = append(quoted, '\\', `"\bfnrt`[i])
		} else if b < ' ' {
			quoted = fmt.Appendf(quoted, `\u%04x`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
