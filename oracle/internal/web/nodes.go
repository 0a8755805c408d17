package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
)

// A node is an element, a text or the document: https://dom.spec.whatwg.org/#nodes
type node struct {
	target
	name          string // a tag, or textName or documentName
	data          string
	attributes    map[string]string
	parent        *node
	children      []*node
	registrations []*registration
	// Each of these lists is made when it is first asked for.
	childNodes, childElements, classList *js.Object
	// foreign says that a real page has more children here, such as a doctype or scripts.
	foreign  bool
	clicking bool
}

const textName, documentName = "#text", "#document"

const maxTreeDepth = 500

func (n *node) isElement() bool { return n.name[0] != '#' }

func (n *node) value() js.Value {
	if n == nil {
		return js.Null
	}
	return n.object
}

func (h *host) newNode(proto *js.Object, name string) *node {
	h.Spend(10)
	n := &node{target: target{object: h.NewObject(proto)}, name: name}
	n.object.Slot = n
	return n
}

func (h *host) newText(data string) *node {
	n := h.newNode(h.text, textName)
	n.data = data
	return n
}

// theDocument makes the page, which has an empty body, when it is first needed.
func (h *host) theDocument() *node {
	if h.document == nil {
		h.document = h.newNode(h.htmlDocument, documentName)
		html, head := h.newElement("html"), h.newElement("head")
		h.document.foreign, head.foreign = true, true
		h.insert(h.document, nil, html)
		h.insert(html, nil, head, h.newElement("body"))
	}
	return h.document
}

// known refuses to look at the children of a node that has others in a real page.
func (h *host) known(n *node) *node {
	if n != nil && n.foreign {
		h.Refuse("the content of " + strings.TrimPrefix(n.name, "#"))
	}
	return n
}

func (n *node) child(i int) *node {
	if i < 0 || i >= len(n.children) {
		return nil
	}
	return n.children[i]
}

func (h *host) sibling(n *node, offset int) *node {
	if h.known(n.parent) == nil {
		return nil
	}
	h.Tick(len(n.parent.children))
	return n.parent.child(slices.Index(n.parent.children, n) + offset)
}

func (n *node) contains(other *node) bool {
	for other != nil && other != n {
		other = other.parent
	}
	return other != nil
}

// descendants returns the nodes under n, in tree order.
func (h *host) descendants(n *node, into []*node) []*node {
	for _, child := range n.children {
		h.Spend(2)
		into = h.descendants(child, append(into, child))
	}
	return into
}

func (h *host) installNodes() {
	proto := h.hostMade("Node", h.eventTarget)
	h.element, h.text, h.documentProto = h.hostMade("HTMLElement", proto), h.hostMade("Text", proto), h.hostMade("Document", proto)
	h.htmlDocument = h.NewPartial("document", h.documentProto)
	h.installLists()
	h.Accessor(h.Globals, "document", func(js.Value) js.Value { return h.theDocument().object }, nil)
	for name, get := range map[string]func(*node) js.Value{
		"parentNode":      func(n *node) js.Value { return n.parent.value() },
		"firstChild":      func(n *node) js.Value { return h.known(n).child(0).value() },
		"lastChild":       func(n *node) js.Value { return h.known(n).child(len(n.children) - 1).value() },
		"nextSibling":     func(n *node) js.Value { return h.sibling(n, 1).value() },
		"previousSibling": func(n *node) js.Value { return h.sibling(n, -1).value() },
		"childNodes":      h.childNodes,
		"isConnected":     func(n *node) js.Value { return js.Bool(h.theDocument().contains(n)) },
		"nodeName":        (*node).shownName,
	} {
		getter(h, proto, name, get)
	}
	method(h, proto, "contains", 1, func(n *node, args js.Args) js.Value { return js.Bool(n.contains(h.optionalNode(args.At(0)))) })
	h.installTreeEdits(proto)
	h.installTextContent()
}

func (n *node) shownName() js.Value {
	if n.isElement() {
		return js.String(strings.ToUpper(n.name))
	}
	return js.String(n.name)
}

func (h *host) node(v js.Value) *node { return js.This[*node](h.Machine, v) }

func (h *host) optionalNode(v js.Value) *node {
	if js.Nullish(v) {
		return nil
	}
	return h.node(v)
}

func (h *host) installTreeEdits(proto *js.Object) {
	method(h, proto, "appendChild", 1, func(n *node, args js.Args) js.Value {
		h.move(n, nil, h.node(args.At(0)))
		return args[0]
	})
	method(h, proto, "insertBefore", 2, func(n *node, args js.Args) js.Value {
		h.move(n, h.optionalNode(args[1]), h.node(args[0]))
		return args[0]
	})
	method(h, proto, "removeChild", 1, func(n *node, args js.Args) js.Value {
		if h.node(args.At(0)).parent != n {
			h.Refuse("removing a node that is no child")
		}
		h.remove(h.node(args[0]))
		return args[0]
	})
	nodes := func(args js.Args) (list []*node) {
		for _, arg := range args {
			n, ok := js.SlotOf[*node](arg)
			if !ok {
				n = h.newText(h.ToString(arg))
			}
			list = append(list, n)
		}
		return list
	}
	action(h, h.element, "append", 0, func(n *node, args js.Args) { h.move(n, nil, nodes(args)...) })
	action(h, h.element, "prepend", 0, func(n *node, args js.Args) { h.move(n, n.child(0), nodes(args)...) })
	for _, proto := range []*js.Object{h.element, h.text} {
		action(h, proto, "remove", 0, func(n *node, _ js.Args) { h.remove(n) })
	}
}

// move is "pre-insert": it takes the nodes from where they are, then inserts them.
func (h *host) move(parent, before *node, nodes ...*node) {
	h.known(parent)
	depth := 0
	for n := parent; n != nil; n = n.parent {
		depth++
	}
	for i, n := range nodes {
		if !parent.isElement() || n == h.document || n.contains(parent) || before != nil && before.parent != parent ||
			n == before || slices.Contains(nodes[:i], n) || depth > maxTreeDepth {
			h.Refuse("this insertion into the tree")
		}
		h.Tick(depth + i)
		h.remove(n)
	}
	if len(nodes) > 0 {
		h.insert(parent, before, nodes...)
		h.childrenChanged(parent, nodes, nil, h.sibling(nodes[0], -1), before)
	}
}

func (h *host) insert(parent, before *node, nodes ...*node) {
	at := len(parent.children)
	if before != nil {
		h.Tick(at)
		at = slices.Index(parent.children, before)
	}
	parent.children = slices.Insert(parent.children, at, nodes...)
	for _, n := range nodes {
		n.parent = parent
	}
}

func (h *host) remove(n *node) {
	if parent := n.parent; parent != nil {
		previous, next := h.sibling(n, -1), h.sibling(n, 1)
		h.detach(n)
		h.childrenChanged(parent, nil, []*node{n}, previous, next)
	}
}

func (h *host) detach(n *node) {
	h.Tick(len(n.parent.children))
	h.keepObserving(n)
	n.parent.children, n.parent = loop.Remove(n.parent.children, n), nil
}

func (h *host) childrenChanged(parent *node, added, removed []*node, previous, next *node) {
	h.updateLists(parent)
	h.record(mutation{kind: childList, target: parent, added: added, removed: removed, previous: previous, next: next})
}

func (h *host) installTextContent() {
	asText := func(v js.Value) string {
		if v == js.Null {
			return ""
		}
		return h.ToString(v)
	}
	for _, name := range []string{"data", "nodeValue", "textContent"} {
		h.Accessor(h.text, name, func(this js.Value) js.Value { return js.String(h.node(this).data) }, func(this, v js.Value) {
			if v == nil && name != "data" {
				v = js.Null
			}
			h.setData(h.node(this), asText(v))
		})
	}
	action(h, h.text, "appendData", 1, func(n *node, args js.Args) { h.setData(n, n.data+h.ToString(args.At(0))) })
	h.Accessor(h.element, "textContent", func(this js.Value) js.Value {
		var text strings.Builder
		for _, n := range h.descendants(h.known(h.node(this)), nil) {
			h.Spend(len(h.known(n).data) / 16)
			text.WriteString(n.data)
		}
		return js.String(text.String())
	}, func(this, v js.Value) {
		if text := asText(cmp.Or(v, js.Null)); text == "" {
			h.replaceAll(h.node(this))
		} else {
			h.replaceAll(h.node(this), h.newText(text))
		}
	})
}

func (h *host) setData(n *node, data string) {
	h.Spend(len(data) / 16)
	h.record(mutation{kind: characterData, target: n, old: js.String(n.data)})
	n.data = data
}

func (h *host) replaceAll(parent *node, added ...*node) {
	removed := slices.Clone(h.known(parent).children)
	for _, n := range removed {
		h.detach(n)
	}
	if h.insert(parent, nil, added...); len(added)+len(removed) > 0 {
		h.childrenChanged(parent, added, removed, nil, nil)
	}
}
