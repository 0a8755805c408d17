package web

import (
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
)

func (h *host) installLists() {
	h.nodeList, h.collection = h.hostMade("NodeList", h.ObjectProto), h.hostMade("HTMLCollection", h.ObjectProto)
	h.ListLike(h.nodeList, "forEach")
	h.ListLike(h.collection)
}

// newList returns a NodeList.
func (h *host) newList(nodes []*node) *js.Object { return h.fill(h.NewObject(h.nodeList), nodes) }

func (h *host) fill(list *js.Object, nodes []*node) *js.Object {
	items := make([]js.Value, len(nodes))
	for i, n := range nodes {
		items[i] = n.object
	}
	h.SetItems(list, items)
	return list
}

func (h *host) childNodes(n *node) js.Value {
	if n.childNodes == nil {
		n.childNodes = h.newList(h.known(n).children)
	}
	return n.childNodes
}

func (h *host) childElements(n *node) js.Value {
	if n.childElements == nil {
		n.childElements = h.fill(h.NewObject(h.collection), h.elementsIn(n))
	}
	return n.childElements
}

func (h *host) elementsIn(n *node) []*node {
	h.Spend(len(n.children))
	return slices.DeleteFunc(slices.Clone(h.known(n).children), func(child *node) bool { return !child.isElement() })
}

// updateLists keeps the lists of a node's children live.
func (h *host) updateLists(n *node) {
	if n.childNodes != nil {
		h.fill(n.childNodes, n.children)
	}
	if n.childElements != nil {
		h.fill(n.childElements, h.elementsIn(n))
	}
}
