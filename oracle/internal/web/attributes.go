package web

import (
	"regexp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
)

var attributeName = regexp.MustCompile(`^[a-z_][\w.-]*$`)

func (n *node) attribute(name string) js.Value {
	if text, ok := n.attributes[name]; ok {
		return js.String(text)
	}
	return js.Null
}

func (h *host) setAttribute(n *node, name, text string) {
	if strings.HasPrefix(name, "on") || slices.Contains([]string{"href", "disabled", "hidden", "style", "popovertarget"}, name) {
		h.Refuse("the attribute " + name)
	}
	if h.Spend(10); n.attributes == nil {
		n.attributes = map[string]string{}
	}
	h.record(mutation{kind: attributes, target: n, name: name, old: n.attribute(name)})
	n.attributes[name] = text
}

func (h *host) removeAttribute(n *node, name string) {
	if old := n.attribute(name); old != js.Null {
		h.record(mutation{kind: attributes, target: n, name: name, old: old})
		delete(n.attributes, name)
	}
}

func (h *host) installAttributes() {
	named := func(name string, required int, call func(n *node, name string, args js.Args) js.Value) {
		method(h, h.element, name, required, func(n *node, args js.Args) js.Value {
			name := strings.ToLower(h.ToString(args.At(0)))
			if !attributeName.MatchString(name) {
				h.Refuse("this name for an attribute")
			}
			return call(n, name, args)
		})
	}
	named("getAttribute", 1, func(n *node, name string, _ js.Args) js.Value { return n.attribute(name) })
	named("hasAttribute", 1, func(n *node, name string, _ js.Args) js.Value { return js.Bool(n.attribute(name) != js.Null) })
	named("removeAttribute", 1, func(n *node, name string, _ js.Args) js.Value { h.removeAttribute(n, name); return nil })
	named("setAttribute", 2, func(n *node, name string, args js.Args) js.Value {
		h.setAttribute(n, name, h.ToString(args[1]))
		return nil
	})
	for property, name := range map[string]string{"id": "id", "className": "class", "title": "title", "lang": "lang"} {
		attribute(h, h.element, property,
			func(n *node) js.Value { return js.String(n.attributes[name]) },
			func(n *node, v js.Value) { h.setAttribute(n, name, h.ToString(v)) })
	}
}

type classList struct{ *node }

func (h *host) classes(n *node) []string {
	h.Spend(len(n.attributes["class"]))
	return strings.FieldsFunc(n.attributes["class"], func(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) })
}

func (h *host) installClassList() {
	h.classList = h.hostMade("DOMTokenList", h.ObjectProto)
	attribute(h, h.element, "classList", func(n *node) js.Value {
		if n.classList == nil {
			n.classList = h.NewObject(h.classList)
			n.classList.Slot = classList{n}
		}
		return n.classList
	}, func(n *node, v js.Value) { h.setAttribute(n, "class", h.ToString(v)) })
	token := func(args js.Args) string {
		text := h.ToString(args.At(0))
		if len(args) != 1 || !attributeName.MatchString(strings.ToLower(text)) {
			h.Refuse("classList with anything but one plain name")
		}
		return text
	}
	set := func(n *node, class string, present bool) {
		var kept []string
		for _, name := range append(h.classes(n), class) {
			h.Tick(len(kept))
			if (present || name != class) && !slices.Contains(kept, name) {
				kept = append(kept, name)
			}
		}
		if len(kept) > 0 || n.attribute("class") != js.Null {
			h.setAttribute(n, "class", strings.Join(kept, " "))
		}
	}
	action(h, h.classList, "add", 0, func(l classList, args js.Args) { set(l.node, token(args), true) })
	action(h, h.classList, "remove", 0, func(l classList, args js.Args) { set(l.node, token(args), false) })
	method(h, h.classList, "contains", 1, func(l classList, args js.Args) js.Value {
		return js.Bool(slices.Contains(h.classes(l.node), token(args)))
	})
	method(h, h.classList, "toggle", 1, func(l classList, args js.Args) js.Value {
		class := token(args)
		absent := !slices.Contains(h.classes(l.node), class)
		set(l.node, class, absent)
		return js.Bool(absent)
	})
}
