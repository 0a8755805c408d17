package web

import (
	"regexp"
	"slices"
	"strings"
)

var (
	simpleSelector = regexp.MustCompile(`^([a-z][a-z0-9]*)?([#.][a-zA-Z_][\w-]*)*$`)
	headTag        = regexp.MustCompile(`^(link|meta|script|style|title)$`)
	selectorPart   = regexp.MustCompile(`[#.]?[\w-]+`)
)

// query finds the elements under root by tags, ids and classes, with spaces for descent.
func (h *host) query(root *node, selector string) []*node {
	h.Spend(len(selector))
	steps := strings.Fields(selector)
	if len(steps) == 0 || slices.ContainsFunc(steps, func(s string) bool { return !simpleSelector.MatchString(s) }) {
		h.Refuse("the selector " + selector)
	}
	if headTag.MatchString(steps[len(steps)-1]) {
		h.Refuse("the content of head")
	}
	return slices.DeleteFunc(h.descendants(root, nil), func(n *node) bool {
		last := len(steps) - 1
		if !h.matches(n, steps[last]) {
			return true
		}
		for n = n.parent; n != nil && last > 0; n = n.parent {
			if h.matches(n, steps[last-1]) {
				last--
			}
		}
		return last > 0
	})
}

func (h *host) matches(n *node, simple string) bool {
	h.Spend(20 + 4*len(simple))
	return n.isElement() && !slices.ContainsFunc(selectorPart.FindAllString(simple, -1), func(part string) bool {
		switch part[0] {
		case '#':
			return n.attributes["id"] != part[1:]
		case '.':
			return !slices.Contains(h.classes(n), part[1:])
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
