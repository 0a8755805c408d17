package web

import (
	"regexp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// plainTags are the elements that load nothing and do nothing of their own when clicked.
var plainTags = strings.Fields("a article aside b button code div em footer h1 h2 h3 h4 h5 h6 header i li main nav ol " +
	"output p pre section small span strong table tbody td th tr u ul")

var attributeName = regexp.MustCompile(`^[a-z_][\w.-]*$`)

func (h *host) installElements() {
	h.installDocument()
	h.installAttributes()
	h.installClassList()
	for _, proto := range []*js.Object{h.element, h.documentProto, h.Globals} {
		h.handlers(proto, "click")
	}
	for _, proto := range []*js.Object{h.element, h.documentProto} {
		method(h, proto, "querySelector", func(n *node, args js.Args) js.Value { return h.first(n, h.ToString(args.At(0))).value() })
		method(h, proto, "querySelectorAll", func(n *node, args js.Args) js.Value { return h.newList(h.query(n, h.ToString(args.At(0)))) })
	}
	getter(h, h.element, "tagName", (*node).shownName)
	getter(h, h.element, "parentElement", func(n *node) js.Value {
		if n.parent == h.document {
			return js.Null
		}
		return n.parent.value()
	})
	elements := func(n *node) []*node {
		return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return !child.isElement() })
	}
	getter(h, h.element, "children", func(n *node) js.Value { return h.liveList(n, elements(n)) })
	getter(h, h.element, "childElementCount", func(n *node) js.Value { return js.Number(len(elements(n))) })
	action(h, h.element, "click", func(n *node, _ js.Args) {
		if !n.clicking {
			n.clicking = true
			h.Note(step.Dispatch)
			h.click(n, false)
			n.clicking = false
		}
	})
}

func (h *host) installDocument() {
	proto := h.documentProto
	for name, tag := range map[string]string{"documentElement": "html", "head": "head", "body": "body"} {
		getter(h, proto, name, func(n *node) js.Value { return h.first(n, tag).value() })
	}
	method(h, proto, "createElement", func(_ *node, args js.Args) js.Value {
		tag := strings.ToLower(h.ToString(args.At(0)))
		if !slices.Contains(plainTags, tag) {
			h.Refuse("the element <" + tag + ">")
		}
		return h.newNode(h.element, tag).object
	})
	method(h, proto, "createTextNode", func(_ *node, args js.Args) js.Value { return h.newText(h.ToString(args.At(0))).object })
	method(h, proto, "getElementById", func(document *node, args js.Args) js.Value {
		id := h.ToString(args.At(0))
		for _, n := range h.descendants(document, nil) {
			if id != "" && n.attributes["id"] == id {
				return n.object
			}
		}
		return js.Null
	})
}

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
	named := func(name string, call func(n *node, name string, args js.Args) js.Value) {
		method(h, h.element, name, func(n *node, args js.Args) js.Value {
			name := strings.ToLower(h.ToString(args.At(0)))
			if !attributeName.MatchString(name) {
				h.Refuse("this name for an attribute")
			}
			return call(n, name, args)
		})
	}
	named("getAttribute", func(n *node, name string, _ js.Args) js.Value { return n.attribute(name) })
	named("hasAttribute", func(n *node, name string, _ js.Args) js.Value { return js.Bool(n.attribute(name) != js.Null) })
	named("removeAttribute", func(n *node, name string, _ js.Args) js.Value { h.removeAttribute(n, name); return nil })
	named("setAttribute", func(n *node, name string, args js.Args) js.Value {
		if len(args) < 2 {
			h.ThrowTypeError()
		}
		h.setAttribute(n, name, h.ToString(args[1]))
		return nil
	})
	for property, name := range map[string]string{"id": "id", "className": "class", "title": "title", "lang": "lang"} {
		h.Accessor(h.element, property,
			func(this js.Value) js.Value { return js.String(h.node(this).attributes[name]) },
			func(this, v js.Value) { h.setAttribute(h.node(this), name, h.ToString(v)) })
	}
}

type classList struct{ *node }

func (n *node) classes() []string { return strings.Fields(n.attributes["class"]) }

func (h *host) installClassList() {
	_, h.classList = h.HostClass("DOMTokenList", h.ObjectProto, nil)
	getter(h, h.element, "classList", func(n *node) js.Value {
		list := h.NewObject(h.classList)
		list.Slot = classList{n}
		return list
	})
	token := func(args js.Args) string {
		text := h.ToString(args.At(0))
		if len(args) != 1 || !attributeName.MatchString(strings.ToLower(text)) {
			h.Refuse("classList with anything but one plain name")
		}
		return text
	}
	set := func(n *node, class string, present bool) {
		var kept []string
		for _, name := range append(n.classes(), class) {
			if (present || name != class) && !slices.Contains(kept, name) {
				kept = append(kept, name)
			}
		}
		if len(kept) > 0 || n.attribute("class") != js.Null {
			h.setAttribute(n, "class", strings.Join(kept, " "))
		}
	}
	action(h, h.classList, "add", func(l classList, args js.Args) { set(l.node, token(args), true) })
	action(h, h.classList, "remove", func(l classList, args js.Args) { set(l.node, token(args), false) })
	method(h, h.classList, "contains", func(l classList, args js.Args) js.Value { return js.Bool(slices.Contains(l.classes(), token(args))) })
	method(h, h.classList, "toggle", func(l classList, args js.Args) js.Value {
		class := token(args)
		absent := !slices.Contains(l.classes(), class)
		set(l.node, class, absent)
		return js.Bool(absent)
	})
}

var (
	simpleSelector = regexp.MustCompile(`^([a-z][a-z0-9]*)?([#.][a-zA-Z_][\w-]*)*$`)
	selectorPart   = regexp.MustCompile(`[#.]?[\w-]+`)
)

// query finds the elements under root by tags, ids and classes, with spaces for descent.
func (h *host) query(root *node, selector string) []*node {
	steps := strings.Fields(selector)
	if len(steps) == 0 || slices.ContainsFunc(steps, func(s string) bool { return !simpleSelector.MatchString(s) }) {
		h.Refuse("the selector " + selector)
	}
	return slices.DeleteFunc(h.descendants(root, nil), func(n *node) bool {
		last := len(steps) - 1
		if h.Spend(20); !n.matches(steps[last]) {
			return true
		}
		for n = n.parent; n != nil && last > 0; n = n.parent {
			if n.matches(steps[last-1]) {
				last--
			}
		}
		return last > 0
	})
}

func (n *node) matches(simple string) bool {
	return n.isElement() && !slices.ContainsFunc(selectorPart.FindAllString(simple, -1), func(part string) bool {
		switch part[0] {
		case '#':
			return n.attributes["id"] != part[1:]
		case '.':
			return !slices.Contains(n.classes(), part[1:])
		}
		return n.name != part
	})
}

func (h *host) first(root *node, selector string) *node {
	if found := h.query(root, selector); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (h *host) click(n *node, trusted bool) {
	e := h.newEvent("click")
	e.bubbles, e.cancelable, e.trusted = true, true, trusted
	h.dispatch(e, n)
}

// nextClick returns the task of a user's click, which comes when the page is idle.
func (h *host) nextClick() *loop.Task {
	task := h.NewTask(step.Click, 0, nil, func() {
		selector := h.program.Setup.Clicks[h.clicks]
		h.clicks++
		n := h.first(h.theDocument(), selector)
		if n == nil {
			h.Fail("nothing to click: no element in the page matches " + selector)
		}
		h.runTask(step.Click, nesting{}, func() { h.click(n, true) })
	})
	return &task
}
