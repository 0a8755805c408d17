package web

import (
	"cmp"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// observers follows https://dom.spec.whatwg.org/#mutation-observers
type observers struct {
	queued bool
	// pending have records for the next microtask, and waiting for the one under way.
	pending, waiting []*observer
	// literal is what followsText chose, once it has.
	literal *bool
}

type observer struct {
	object   *js.Object
	callback js.Value
	id       int32
	records  []js.Value
	nodes    []*node
}

type registration struct {
	*observer
	wants, wantsOld map[mutationKind]bool
	filter          []string // nil for any attribute
	subtree         bool
	// source is set for a transient registration, on a node that left an observed tree.
	source *registration
}

type mutationKind string

const attributes, characterData, childList mutationKind = "attributes", "characterData", "childList"

type mutation struct {
	kind           mutationKind
	target         *node
	name           string
	old            js.Value
	added, removed []*node
	previous, next *node
}

func (h *host) installObservers() {
	h.mutationRecord = h.hostMade("MutationRecord", h.ObjectProto)
	_, proto := h.HostClass("MutationObserver", h.ObjectProto, func(o *js.Object, args js.Args) {
		o.Slot = &observer{object: o, callback: h.NeedCallable(args.At(0)), id: h.NewID()}
	})
	action(h, proto, "observe", 1, h.observe)
	method(h, proto, "takeRecords", 0, func(o *observer, _ js.Args) js.Value {
		h.Note(step.TakeRecords)
		return h.NewArray(o.take())
	})
	action(h, proto, "disconnect", 0, func(o *observer, _ js.Args) {
		h.Note(step.TakeRecords)
		h.unregister(o, func(*registration) bool { return true })
		o.take()
	})
}

func (o *observer) take() (records []js.Value) {
	records, o.records = o.records, nil
	return records
}

func (h *host) unregister(o *observer, which func(*registration) bool) {
	for _, n := range o.nodes {
		h.Tick(1 + len(n.registrations))
		n.registrations = slices.DeleteFunc(n.registrations, func(r *registration) bool { return r.observer == o && which(r) })
	}
}

func (h *host) register(n *node, r *registration) {
	h.Spend(20)
	n.registrations, r.nodes = append(n.registrations, r), append(r.nodes, n)
}

// newRegistration reads observe's options, each once and in Web IDL's order, which is by name.
func (h *host) newRegistration(o *observer, options js.Value) *registration {
	r := &registration{observer: o, wants: map[mutationKind]bool{}, wantsOld: map[mutationKind]bool{}}
	if filter := h.option(options, "attributeFilter"); filter != nil {
		r.filter = []string{}
		for _, name := range h.sequence(filter) {
			r.filter = append(r.filter, h.ToString(name))
		}
	}
	oldAttributes, newAttributes := h.option(options, "attributeOldValue"), h.option(options, "attributes")
	newData, oldData := h.option(options, "characterData"), h.option(options, "characterDataOldValue")
	r.wants[childList], r.subtree = js.Truthy(h.option(options, "childList")), js.Truthy(h.option(options, "subtree"))
	r.wants[attributes] = js.Truthy(newAttributes) || newAttributes == nil && (oldAttributes != nil || r.filter != nil)
	r.wants[characterData] = js.Truthy(newData) || newData == nil && oldData != nil
	r.wantsOld[attributes], r.wantsOld[characterData] = js.Truthy(oldAttributes), js.Truthy(oldData)
	if !r.wants[attributes] && (r.wantsOld[attributes] || r.filter != nil || !r.wants[characterData] && !r.wants[childList]) ||
		!r.wants[characterData] && r.wantsOld[characterData] {
		h.ThrowTypeError()
	}
	return r
}

func (h *host) observe(o *observer, args js.Args) {
	n, r := h.node(args.At(0)), h.newRegistration(o, args.At(1))
	h.Tick(len(n.registrations))
	for _, old := range n.registrations {
		if old.observer == o && old.source == nil {
			h.unregister(o, func(transient *registration) bool { return transient.source == old })
			*old = *r
			return
		}
	}
	h.register(n, r)
}

// keepObserving lets observers of a subtree follow a node that leaves it, until they are next called.
func (h *host) keepObserving(leaving *node) {
	for n := leaving.parent; n != nil; n = n.parent {
		h.Tick(1 + len(n.registrations))
		for _, r := range n.registrations {
			if r.subtree {
				transient := *r
				transient.source = r
				if h.register(leaving, &transient); !h.followsText() {
					h.schedule(r.observer)
				}
			}
		}
	}
}

// record is "queue a mutation record".
func (h *host) record(m mutation) {
	var interested []*observer
	old := map[*observer]js.Value{}
	for n := m.target; n != nil; n = n.parent {
		h.Tick(1)
		for _, r := range n.registrations {
			h.Tick(1 + len(r.filter) + len(interested))
			filtered := m.kind == attributes && r.filter != nil && !slices.Contains(r.filter, m.name)
			if n != m.target && !r.subtree || !r.wants[m.kind] || filtered {
				continue
			}
			if old[r.observer] == nil {
				interested, old[r.observer] = append(interested, r.observer), js.Null
			}
			if r.wantsOld[m.kind] {
				old[r.observer] = m.old
			}
		}
	}
	for _, o := range interested {
		o.records = append(o.records, h.newRecord(m, old[o]))
		h.schedule(o)
	}
	if len(interested) > 0 {
		h.Note(step.Mutation)
	} else if !h.observers.queued && h.followsText() {
		h.queueObservers(nil)
	}
}

// followsText chooses, once for a run, between two ways that are both taken as legal.
// By the standard's text every mutation queues the microtask. Browsers queue it only
// for an observer that gets a record, or that has to forget a node that left.
func (h *host) followsText() bool {
	if h.observers.literal == nil {
		h.observers.literal = new(h.mentions("MutationObserver") && h.Choose(2) == 1)
	}
	return *h.observers.literal
}

func (h *host) newRecord(m mutation, old js.Value) js.Value {
	name := js.Null
	if m.kind == attributes {
		name = js.String(m.name)
	}
	return h.newReadOnly(h.mutationRecord, []js.Field{
		{Name: "type", Value: js.String(m.kind)}, {Name: "target", Value: m.target.object},
		{Name: "attributeName", Value: name}, {Name: "attributeNamespace", Value: js.Null}, {Name: "oldValue", Value: old},
		{Name: "addedNodes", Value: h.newList(m.added)}, {Name: "removedNodes", Value: h.newList(m.removed)},
		{Name: "previousSibling", Value: m.previous.value()}, {Name: "nextSibling", Value: m.next.value()},
	}...)
}

func (h *host) schedule(o *observer) {
	all := &h.observers
	h.Tick(len(all.pending) + len(all.waiting))
	if slices.Contains(all.waiting, o) && h.Deviates(program.LateObserverMicrotask) {
		return
	}
	if !slices.Contains(all.pending, o) {
		all.pending = append(all.pending, o)
	}
	h.queueObservers(o.callback)
}

func (h *host) queueObservers(first js.Value) {
	if !h.observers.queued {
		h.observers.queued = true
		h.Enqueue(js.Job{Op: step.NotifyObservers, At: h.At, Callback: first, Run: h.notifyObservers})
	}
}

func (h *host) notifyObservers() {
	all := &h.observers
	all.queued, all.waiting, all.pending = false, all.pending, nil
	byCreation := func(a, b *observer) int { return cmp.Compare(a.id, b.id) }
	if !slices.IsSortedFunc(all.waiting, byCreation) && h.Deviates(program.ObserversByCreation) {
		slices.SortFunc(all.waiting, byCreation)
	}
	for len(all.waiting) > 0 {
		o := all.waiting[0]
		all.waiting = all.waiting[1:]
		h.unregister(o, func(r *registration) bool { return r.source != nil })
		if records := o.take(); len(records) > 0 {
			h.call(func() js.Value {
				defer h.EnterListener()()
				return h.Call(o.callback, o.object, h.NewArray(records), o.object)
			})
		}
	}
}
