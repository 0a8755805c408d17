package web

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// plainTags lists, by interface, the elements that load nothing and do nothing of their own when clicked.
var plainTags = map[string]string{
	"HTMLElement": "article aside b code em footer header i main nav section small strong u",

	"HTMLAnchorElement": "a", "HTMLButtonElement": "button", "HTMLDivElement": "div", "HTMLHeadingElement": "h1 h2 h3 h4 h5 h6",
	"HTMLLIElement": "li", "HTMLOListElement": "ol", "HTMLOutputElement": "output", "HTMLParagraphElement": "p",
	"HTMLPreElement": "pre", "HTMLSpanElement": "span", "HTMLTableElement": "table", "HTMLTableSectionElement": "tbody",
	"HTMLTableCellElement": "td th", "HTMLTableRowElement": "tr", "HTMLUListElement": "ul",
	"HTMLHtmlElement": "html", "HTMLHeadElement": "head", "HTMLBodyElement": "body",
}

func (h *host) newElement(tag string) *node { return h.newNode(h.elements[tag], tag) }

func (h *host) installElements() {
	h.elements = map[string]*js.Object{}
	for class, tags := range plainTags {
		proto := h.element
		if class != "HTMLElement" {
			proto = h.hostMade(class, h.element)
		}
		for tag := range strings.FieldsSeq(tags) {
			h.elements[tag] = proto
		}
	}
	h.installDocument()
	h.installAttributes()
	h.installClassList()
	for _, proto := range []*js.Object{h.element, h.documentProto, h.Globals} {
		h.handlers(proto, "click")
	}
	for _, proto := range []*js.Object{h.element, h.documentProto} {
		method(h, proto, "querySelector", 1, func(n *node, args js.Args) js.Value { return h.first(n, h.ToString(args.At(0))).value() })
		method(h, proto, "querySelectorAll", 1, func(n *node, args js.Args) js.Value { return h.newList(h.query(n, h.ToString(args.At(0)))) })
	}
	getter(h, h.element, "tagName", (*node).shownName)
	getter(h, h.element, "parentElement", func(n *node) js.Value {
		if n.parent == h.document {
			return js.Null
		}
		return n.parent.value()
	})
	getter(h, h.element, "children", h.childElements)
	getter(h, h.element, "childElementCount", func(n *node) js.Value { return js.Number(len(h.elementsIn(n))) })
	action(h, h.element, "click", 0, func(n *node, _ js.Args) {
		if !n.clicking {
			n.clicking = true
			h.Note(step.Dispatch)
			h.Mark(step.ScriptedClick, 0)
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
	method(h, proto, "createElement", 1, func(_ *node, args js.Args) js.Value {
		tag := strings.ToLower(h.ToString(args.At(0)))
		if h.elements[tag] == nil || tag == "html" || tag == "head" || tag == "body" {
			h.Refuse("the element <" + tag + ">")
		}
		return h.newElement(tag).object
	})
	method(h, proto, "createTextNode", 1, func(_ *node, args js.Args) js.Value { return h.newText(h.ToString(args.At(0))).object })
	method(h, proto, "createEvent", 1, h.createEvent)
	method(h, proto, "getElementById", 1, func(_ *node, args js.Args) js.Value {
		if found := h.withID(h.ToString(args[0])); len(found) > 0 {
			return found[0].object
		}
		return js.Null
	})
	h.NamedGlobal = h.namedElement
}

// withID returns the elements in the page that have the id.
func (h *host) withID(id string) []*node {
	if h.document == nil || id == "" {
		return nil
	}
	return slices.DeleteFunc(h.descendants(h.document, nil), func(n *node) bool { return n.attributes["id"] != id })
}

// namedElement follows https://html.spec.whatwg.org/multipage/nav-history-apis.html#named-access-on-the-window-object
func (h *host) namedElement(name string) js.Value {
	found := h.withID(name)
	if len(found) == 0 {
		return nil
	}
	if len(found) > 1 {
		h.Refuse("the global " + name + ", which is the id of several elements,")
	}
	return found[0].object
}
