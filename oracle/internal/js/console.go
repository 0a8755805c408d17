package js

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) installConsole() {
	m.console = m.NewPartial("console", m.ObjectProto)
	m.Define(m.Globals, "console", m.console)
	for _, name := range []string{"log", "info", "warn", "error", "debug"} {
		m.Method(m.console, name, 0, m.Log)
	}
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOjc%]`)

// Log is console.log.
func (m *Machine) Log(_ Value, args Args) Value {
	if m.showing { // Announces relies on a line coming before anything else that is printed
		m.Refuse("printing from a getter of a value that is being printed")
	}
	first, isText := args.At(0).(String)
	if isText && len(args) == 1 {
		m.host.Print(string(m.newString(string(first))))
		return nil
	}
	m.Tick(len(first))
	if strings.Contains(string(first), "%") && formatSpecifier.MatchString(string(first)) {
		m.Refuse("a % placeholder in console.log")
	}
	m.showing = true
	defer func() { m.showing = false }()
	text := make([]byte, 0, 64)
	for i, arg := range args {
		if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, m.show(arg, 1)...)
	}
	m.host.Print(string(text))
	return nil
}

// wordedByEngines lists the errors that print as their name alone.
var wordedByEngines = []string{
	"TypeError", "RangeError", "ReferenceError", "SyntaxError", "AggregateError", "AbortError", "TimeoutError", "InvalidStateError",
}

const maxShownLevel = 4

// show returns the printed form of v, which docs/language.md describes.
func (m *Machine) show(v Value, level int) string {
	o, ok := v.(*Object)
	switch {
	case !ok:
		text := m.showPrimitive(v, level)
		m.Spend(4 + len(text)/8) // it is copied again into each list that holds it
		return text
	case Callable(o):
		return "[Function]"
	case m.inherits(o, m.promiseProto):
		return "[Promise]"
	case m.IsError(o):
		name := m.ToString(m.Get(o, "name"))
		if slices.Contains(wordedByEngines, name) {
			return name
		}
		if message := m.ToString(m.Get(o, "message")); message != "" {
			return name + ": " + message
		}
		return name
	case level > maxShownLevel && isArray(o):
		return "[Array]"
	case level > maxShownLevel:
		return "[Object]"
	}
	open, items, end := m.showItems(o, level+1)
	if len(items) == 0 {
		return open + end
	}
	return string(m.newString(open + " " + strings.Join(items, ", ") + " " + end))
}

func (m *Machine) showPrimitive(v Value, level int) string {
	if s, ok := v.(String); ok && level > 1 {
		return "'" + string(s) + "'"
	}
	if n, ok := v.(Number); ok {
		return showNumber(n)
	}
	return string(m.stringOf(v))
}

func showNumber(n Number) string {
	if n == 0 && math.Signbit(float64(n)) {
		return "-0"
	}
	return program.FormatNumber(float64(n))
}

func (m *Machine) showItems(o *Object, level int) (open string, items []string, end string) {
	switch {
	case isArray(o):
		for _, item := range m.listFrom(o) {
			items = append(items, m.show(item, level))
		}
		return "[", items, "]"
	case m.inherits(o, m.mapProto):
		m.eachEntry(m.thisCollection(o, m.mapProto), func(e entry) {
			items = append(items, m.show(e.key, level)+" => "+m.show(e.value, level))
		})
		return "Map {", items, "}"
	case m.inherits(o, m.setProto):
		m.eachEntry(m.thisCollection(o, m.setProto), func(e entry) { items = append(items, m.show(e.key, level)) })
		return "Set {", items, "}"
	}
	for _, key := range m.Keys(o) {
		text := "[Getter]"
		if p := m.own(o, key); p == nil {
			continue
		} else if _, isAccessor := p.value.(*accessor); !isAccessor {
			text = m.show(p.value, level)
		}
		m.Spend(len(key) / 16)
		items = append(items, key+": "+text)
	}
	return "{", items, "}"
}
