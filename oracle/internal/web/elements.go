package web

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// plainTags are the elements that load nothing and do nothing of their own when clicked.
var plainTags = strings.Fields("a article aside b button code div em footer h1 h2 h3 h4 h5 h6 header i li main nav ol " +
	"output p pre section small span strong table tbody td th tr u ul")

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
